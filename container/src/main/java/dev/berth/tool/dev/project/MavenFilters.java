package dev.berth.tool.dev.project;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.project.MavenProject;

/** What Maven would filter a project's resources with. */
final class MavenFilters {
    private MavenFilters() {}

    /** @param plugin the resources plugin, or the WAR plugin for its web resources */
    static ResourceFilter of(MavenProject project, PluginConfiguration plugin) throws IOException {
        List<String> delimiters = new ArrayList<>(plugin.values("delimiters"));
        if (delimiters.isEmpty() || !plugin.value("useDefaultDelimiters").equals("false")) {
            delimiters.addAll(List.of("${*}", "@"));
        }
        Properties properties = new Properties();
        for (String file : files(project)) {
            try (InputStream in = Files.newInputStream(Path.of(file))) {
                properties.load(in);
            }
        }
        properties.putAll(plugin.properties());
        Map<String, String> values = valuesOfModel(project);
        properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
        return new ResourceFilter(delimiters, plugin.value("escapeString"), values, plugin.encoding("encoding"));
    }

    static List<String> files(MavenProject project) {
        return project.getBuild().getFilters().stream()
                .map(file -> project.getBasedir().toPath().resolve(file).toString())
                .toList();
    }

    private static Map<String, String> valuesOfModel(MavenProject project) {
        Map<String, String> values = new HashMap<>();
        values.put("basedir", project.getBasedir().toString());
        values.put("project.basedir", project.getBasedir().toString());
        values.put("project.groupId", project.getGroupId());
        values.put("project.artifactId", project.getArtifactId());
        values.put("project.version", project.getVersion());
        values.put("project.packaging", project.getPackaging());
        values.put("project.name", project.getName());
        values.put("project.description", project.getDescription());
        values.put("project.url", project.getUrl());
        values.put("project.build.directory", project.getBuild().getDirectory());
        values.put("project.build.outputDirectory", project.getBuild().getOutputDirectory());
        values.put("project.build.finalName", project.getBuild().getFinalName());
        if (project.getParent() != null) {
            values.put("project.parent.artifactId", project.getParent().getArtifactId());
            values.put("project.parent.version", project.getParent().getVersion());
        }
        return values;
    }
}
