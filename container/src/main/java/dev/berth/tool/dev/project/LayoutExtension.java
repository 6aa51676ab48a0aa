package dev.berth.tool.dev.project;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;

/**
 * Runs inside Maven. It narrows the build to the WAR and the modules that it needs, and then writes down their layout.
 * Maven finds it, and sets its fields, by {@code META-INF/plexus/components.xml}.
 */
@SuppressWarnings("NullAway.Init")
public final class LayoutExtension extends AbstractMavenLifecycleParticipant {
    private ProjectDependenciesResolver resolver;
    private RepositorySystem repositories;
    private MavenProject war;
    private List<MavenProject> allProjects;

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        allProjects = List.copyOf(session.getProjects());
        war = chooseWar(Path.of(session.getUserProperties().getProperty(MavenRun.FOLDER)));
        List<MavenProject> needed =
                new ArrayList<>(session.getProjectDependencyGraph().getUpstreamProjects(war, true));
        needed.add(war);
        session.setProjects(needed);
        needed.forEach(LayoutExtension::leaveResourcesToBerth);
    }

    @Override
    public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
        if (session.getResult().hasExceptions()) {
            return;
        }
        try {
            Project layout = new MavenLayout(session, new MavenDependencies(session, resolver, repositories))
                    .of(war, allProjects);
            Path answer = Path.of(session.getUserProperties().getProperty(MavenRun.ANSWER));
            Files.writeString(answer, new Gson().toJson(layout));
        } catch (IOException | DependencyResolutionException | RepositoryException e) {
            throw new MavenExecutionException(e.getMessage(), e);
        }
    }

    private MavenProject chooseWar(Path folder) throws MavenExecutionException {
        List<MavenProject> wars = allProjects.stream()
                .filter(project -> project.getPackaging().equals("war"))
                .filter(project -> project.getBasedir().toPath().startsWith(folder))
                .toList();
        if (wars.size() == 1) {
            return wars.get(0);
        }
        String problem = wars.isEmpty()
                ? "No project in " + folder
                        + " has <packaging>war</packaging>. Give berth dev the folder of a WAR module, or one above it."
                : "Several modules make a WAR. Give berth dev the folder of one: "
                        + wars.stream()
                                .map(project -> project.getBasedir().toString())
                                .collect(Collectors.joining(", "));
        throw new MavenExecutionException(problem, folder.resolve("pom.xml").toFile());
    }

    /** A copy in target/classes would outlast the deletion of its source, and pass for a generated file. */
    private static void leaveResourcesToBerth(MavenProject project) {
        Plugin plugin = project.getPlugin("org.apache.maven.plugins:maven-resources-plugin");
        if (plugin != null) {
            plugin.getExecutions().stream()
                    .filter(execution -> execution.getId().equals("default-resources"))
                    .forEach(execution -> execution.setPhase("none"));
        }
    }
}
