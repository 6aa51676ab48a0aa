package dev.berth.tool.dev.project;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** An element of the configuration of one of Maven's own plugins, with the properties that stand in for absent values. */
record PluginConfiguration(@Nullable Xpp3Dom element, Properties properties) {

    /** That of the goal's default execution, such as {@code default-compile}. */
    static PluginConfiguration of(MavenSession session, MavenProject project, String plugin, String goal) {
        Properties properties = new Properties();
        properties.putAll(project.getProperties());
        properties.putAll(session.getUserProperties());
        return new PluginConfiguration(
                project.getGoalConfiguration("org.apache.maven.plugins", plugin, "default-" + goal, goal), properties);
    }

    /** Empty where it has no text. */
    String text() {
        return element == null ? "" : Objects.toString(element.getValue(), "").strip();
    }

    /** The text of a child. */
    String value(String name) {
        return child(name).text();
    }

    String value(String name, String property) {
        return value(name).isEmpty() ? properties.getProperty(property, "") : value(name);
    }

    /** The entries of a child that is a list. */
    List<PluginConfiguration> entries(String name) {
        Xpp3Dom list = child(name).element;
        return list == null
                ? List.of()
                : Stream.of(list.getChildren())
                        .map(entry -> new PluginConfiguration(entry, properties))
                        .toList();
    }

    List<String> values(String name) {
        return entries(name).stream()
                .map(PluginConfiguration::text)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    String encoding(String name) {
        return StringUtils.defaultIfEmpty(
                value(name, "project.build.sourceEncoding"),
                Charset.defaultCharset().name());
    }

    private PluginConfiguration child(String name) {
        return new PluginConfiguration(element == null ? null : element.getChild(name), properties);
    }
}
