package dev.berth.tool.dev.project;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyFilter;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.DependencyRequest;

/** Has Maven resolve dependencies. The modules of the build itself get no file, since Berth compiles those. */
record MavenDependencies(MavenSession session, ProjectDependenciesResolver resolver, RepositorySystem repositories) {

    /** In the order of the class path, and without those for tests. */
    List<Dependency> of(MavenProject project) throws DependencyResolutionException {
        var request = new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        request.setResolutionFilter(needsFile());
        return below(resolver.resolve(request).getDependencyGraph()).toList();
    }

    /** Those of the compiler plugin's {@code annotationProcessorPaths}. */
    List<Dependency> ofProcessors(MavenProject project, List<PluginConfiguration> paths) throws RepositoryException {
        CollectRequest request = new CollectRequest().setRepositories(project.getRemoteProjectRepositories());
        for (PluginConfiguration path : paths) {
            String group = path.value("groupId");
            String name = path.value("artifactId");
            String version = StringUtils.defaultIfEmpty(path.value("version"), managedVersion(project, group, name));
            request.addDependency(new Dependency(
                    new DefaultArtifact(group, name, path.value("classifier"), "jar", version), "runtime"));
        }
        return below(repositories
                        .resolveDependencies(
                                session.getRepositorySession(), new DependencyRequest(request, needsFile()))
                        .getRoot())
                .toList();
    }

    Optional<MavenProject> moduleOf(Artifact artifact) {
        return session.getProjects().stream()
                .filter(project -> project.getGroupId().equals(artifact.getGroupId())
                        && project.getArtifactId().equals(artifact.getArtifactId())
                        && project.getVersion().equals(artifact.getBaseVersion())
                        && List.of("", "classes").contains(artifact.getClassifier()))
                .findFirst();
    }

    private DependencyFilter needsFile() {
        return (node, parents) -> node.getDependency() != null
                && !isForTests(node)
                && moduleOf(node.getArtifact()).isEmpty();
    }

    private static Stream<Dependency> below(DependencyNode node) {
        return node.getChildren().stream()
                .flatMap(child -> Stream.concat(
                        isForTests(child) ? Stream.of() : Stream.of(child.getDependency()), below(child)));
    }

    private static boolean isForTests(DependencyNode node) {
        return node.getDependency().getScope().equals("test");
    }

    private static String managedVersion(MavenProject project, String group, String name) {
        return Stream.ofNullable(project.getDependencyManagement())
                .flatMap(management -> management.getDependencies().stream())
                .filter(managed -> managed.getGroupId().equals(group)
                        && managed.getArtifactId().equals(name))
                .map(managed -> managed.getVersion())
                .findFirst()
                .orElse("");
    }
}
