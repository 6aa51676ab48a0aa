package dev.berth.tool.dev.project;

import dev.berth.core.config.Setting;
import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.JavaModule;
import dev.berth.tool.dev.project.Project.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Resource;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;

/** Turns Maven's model of a build into a {@link Project}, by the rules of the resources, compiler and WAR plugins. */
final class MavenLayout {
    private final MavenSession session;
    private final MavenDependencies dependencies;
    private final Map<MavenProject, String> targets = new HashMap<>();
    private final List<Folder> folders = new ArrayList<>();
    private final Set<String> buildFiles = new TreeSet<>();
    private final List<String> sourceRoots = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    MavenLayout(MavenSession session, MavenDependencies dependencies) {
        this.session = session;
        this.dependencies = dependencies;
    }

    Project of(MavenProject war, List<MavenProject> allProjects)
            throws IOException, DependencyResolutionException, RepositoryException {
        targets.put(war, Project.CLASSES);
        addLibraries(dependencies.of(war));
        PluginConfiguration warPlugin = PluginConfiguration.of(session, war, "maven-war-plugin", "war");
        addWebFolders(war, warPlugin);
        List<JavaModule> modules = new ArrayList<>();
        for (MavenProject project : session.getProjects()) {
            if (!project.getPackaging().equals("pom")) {
                addResources(project);
                modules.add(moduleOf(project));
            }
            buildFiles.addAll(MavenFilters.files(project));
        }
        for (MavenProject project : allProjects) {
            for (MavenProject each = project; each != null && each.getFile() != null; each = each.getParent()) {
                buildFiles.add(each.getFile().toString());
            }
            buildFiles.add(inProject(project, "lombok.config"));
        }
        buildFiles.add(Path.of(session.getExecutionRootDirectory(), ".mvn/maven.config")
                .toString());
        String name = StringUtils.defaultIfEmpty(
                warPlugin.value("warName"), war.getBuild().getFinalName());
        return new Project(name, modules, folders, List.copyOf(buildFiles), sourceRoots, notes);
    }

    private void addLibraries(List<Dependency> all) {
        Set<String> names = new HashSet<>();
        for (Dependency dependency : all) {
            Artifact artifact = dependency.getArtifact();
            if (dependency.isOptional() || !List.of("compile", "runtime").contains(dependency.getScope())) {
                continue;
            }
            Optional<MavenProject> module = dependencies.moduleOf(artifact);
            if (artifact.getExtension().equals("jar")) {
                String name = jarName(artifact);
                String target = Project.LIB + (names.add(name) ? name : artifact.getGroupId() + "-" + name);
                module.ifPresentOrElse(
                        sibling -> targets.put(sibling, target + Project.IN_JAR),
                        () -> folders.add(Folder.of(artifact.getFile().toString(), target, Kind.OUTPUT)));
            } else if (artifact.getExtension().equals("war") && module.isEmpty()) {
                // Of two overlays, the one that is declared first wins.
                folders.add(0, Folder.of(artifact.getFile().toString(), "", Kind.OVERLAY));
            } else if (artifact.getExtension().equals("war")) {
                notes.add("The overlay " + artifact.getArtifactId()
                        + " is left out, since it is a module of this build.");
            }
        }
    }

    private void addWebFolders(MavenProject war, PluginConfiguration plugin) throws IOException {
        String web = inProject(war, StringUtils.defaultIfEmpty(plugin.value("warSourceDirectory"), "src/main/webapp"));
        sourceRoots.add(web);
        List<String> includes = Setting.words(plugin.value("warSourceIncludes"));
        List<String> excludes = Setting.words(plugin.value("warSourceExcludes"));
        folders.add(new Folder(web, "", kindOf(war, web), includes, excludes, null));
        ResourceFilter filter = MavenFilters.of(war, plugin);
        for (PluginConfiguration resource : plugin.entries("webResources")) {
            String path = inProject(war, resource.value("directory"));
            folders.add(new Folder(
                    path,
                    asPrefix(resource.value("targetPath")),
                    kindOf(war, path),
                    resource.values("includes"),
                    resource.values("excludes"),
                    Boolean.parseBoolean(resource.value("filtering")) ? filter : null));
        }
        boolean isFiltered = Boolean.parseBoolean(
                plugin.value("filteringDeploymentDescriptors", "maven.war.filteringDeploymentDescriptors"));
        String webXml = plugin.value("webXml", "maven.war.webxml");
        if (isFiltered || !webXml.isEmpty()) {
            String path = inProject(war, StringUtils.defaultIfEmpty(webXml, web + "/WEB-INF/web.xml"));
            folders.add(new Folder(
                    path, "WEB-INF/web.xml", kindOf(war, path), List.of(), List.of(), isFiltered ? filter : null));
        }
    }

    private void addResources(MavenProject project) throws IOException {
        String target = targets.get(project);
        if (target == null) {
            return;
        }
        String output = project.getBuild().getOutputDirectory();
        folders.add(new Folder(output, target, Kind.GENERATED, List.of(), List.of("**/*.class"), null));
        ResourceFilter filter = MavenFilters.of(
                project, PluginConfiguration.of(session, project, "maven-resources-plugin", "resources"));
        for (Resource resource : project.getResources()) {
            String path = inProject(project, resource.getDirectory());
            folders.add(new Folder(
                    path,
                    target + asPrefix(Objects.toString(resource.getTargetPath(), "")),
                    kindOf(project, path),
                    List.copyOf(resource.getIncludes()),
                    List.copyOf(resource.getExcludes()),
                    resource.isFiltering() ? filter : null));
        }
    }

    private JavaModule moduleOf(MavenProject project) throws DependencyResolutionException, RepositoryException {
        PluginConfiguration compiler = PluginConfiguration.of(session, project, "maven-compiler-plugin", "compile");
        List<String> includes =
                compiler.values("includes").isEmpty() ? List.of("**/*.java") : compiler.values("includes");
        List<String> excludes = new ArrayList<>(compiler.values("excludes"));
        excludes.add("module-info.java"); // A WAR runs on a class path.
        List<Folder> sources = new ArrayList<>();
        for (String root : project.getCompileSourceRoots()) {
            if (!Path.of(root).endsWith("generated-sources/annotations")) {
                sources.add(new Folder(root, "", kindOf(project, root), includes, excludes, null));
                sourceRoots.add(root);
            }
        }
        if (project.getBuildPlugins().stream()
                .anyMatch(plugin -> plugin.getArtifactId().matches("(kotlin|scala|gmavenplus|aspectj)-.*"))) {
            notes.add("Berth compiles only the Java of " + project.getArtifactId()
                    + ". For its other languages, name the build's output with --web, --classes and --lib.");
        }
        List<String> classPath = pathOf(dependencies.of(project).stream()
                .filter(dependency -> !dependency.getScope().equals("runtime"))
                .toList());
        classPath.addAll(0, resourceFolders(project));
        List<PluginConfiguration> processors = compiler.entries("annotationProcessorPaths");
        return new JavaModule(
                project.getId(),
                targets.get(project),
                sources,
                compiler.encoding("encoding"),
                CompilerOptions.of(compiler),
                classPath,
                processors.isEmpty() ? null : pathOf(dependencies.ofProcessors(project, processors)));
    }

    /** A jar that is installed anew may have another API and other dependencies, so it counts as a build file. */
    private List<String> pathOf(List<Dependency> entries) {
        List<String> path = new ArrayList<>();
        for (Dependency dependency : entries) {
            Artifact artifact = dependency.getArtifact();
            if (!artifact.getExtension().equals("jar")) {
                continue;
            }
            Optional<MavenProject> module = dependencies.moduleOf(artifact);
            if (module.isPresent()) {
                path.add(module.get().getId());
                path.addAll(resourceFolders(module.get()));
            } else {
                path.add(artifact.getFile().toString());
                buildFiles.add(artifact.getFile().toString());
            }
        }
        return path;
    }

    /** Annotation processors read resources, and are found by one. */
    private static List<String> resourceFolders(MavenProject project) {
        return project.getResources().stream()
                .map(resource -> inProject(project, resource.getDirectory()))
                .toList();
    }

    private static String jarName(Artifact artifact) {
        String classifier = artifact.getClassifier().isEmpty() ? "" : "-" + artifact.getClassifier();
        return artifact.getArtifactId() + "-" + artifact.getBaseVersion() + classifier + ".jar";
    }

    private static Kind kindOf(MavenProject project, String path) {
        return Path.of(path).startsWith(project.getBuild().getDirectory()) ? Kind.OUTPUT : Kind.SOURCE;
    }

    private static String inProject(MavenProject project, String path) {
        return project.getBasedir().toPath().resolve(path).normalize().toString();
    }

    private static String asPrefix(String targetPath) {
        String folder = StringUtils.strip(Path.of(targetPath).normalize().toString(), "/");
        return folder.isEmpty() ? "" : folder + "/";
    }
}
