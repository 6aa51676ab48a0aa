package dev.berth.feature.tomcat;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.DescriptorParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jetty.xml.XmlParser.Node;
import org.xml.sax.SAXException;

/** The parameters, environment entries and JDBC resources of context.xml, as the settings of Berth that say the same. */
final class ContextEntries {
    private ContextEntries() {}

    static boolean isEntry(Node element) {
        Map<String, String> attributes = Elements.attributesOf(element);
        return attributes.containsKey("name")
                && switch (element.getTag()) {
                    case "Parameter", "Environment" -> attributes.containsKey("value");
                    case "Resource" -> JdbcResource.isOne(attributes);
                    default -> false;
                };
    }

    /** As on Tomcat, web.xml wins over an entry, unless that says {@code override="false"}. */
    static Map<String, String> asSettings(List<Node> entries, Settings own, Path root) {
        Map<String, String> settings = new TreeMap<>();
        Set<String> inWebXml = entries.isEmpty() ? Set.of() : keysInWebXml(root);
        for (Node entry : entries) {
            Map<String, String> attributes = Elements.attributesOf(entry);
            String name = attributes.getOrDefault("name", "").replaceFirst("^java:comp/env/", "");
            String key = (entry.getTag().equals("Parameter") ? "param." : "env.") + name;
            if (entry.getTag().equals("Resource")) {
                settings.putAll(JdbcResource.asSettings("datasource." + name + ".", attributes, own));
            } else if (!inWebXml.contains(key) || "false".equalsIgnoreCase(attributes.get("override"))) {
                settings.put(key, attributes.getOrDefault("value", ""));
                if (entry.getTag().equals("Environment")) {
                    settings.put("env-type." + name, attributes.getOrDefault("type", "java.lang.String"));
                }
            }
        }
        return settings;
    }

    private static Set<String> keysInWebXml(Path root) {
        Set<String> keys = new HashSet<>();
        try {
            String file = "WEB-INF/web.xml";
            for (Node each :
                    Elements.childrenOf(new DescriptorParser().read(file, Files.readAllBytes(root.resolve(file))))) {
                if (each.getTag().equals("context-param")) {
                    keys.add("param." + each.getString("param-name", false, true));
                } else if (each.getTag().equals("env-entry") && each.get("env-entry-value") != null) {
                    keys.add("env."
                            + Objects.toString(each.getString("env-entry-name", false, true))
                                    .replaceFirst("^java:comp/env/", ""));
                }
            }
        } catch (IOException | SAXException | Refusal absentOrMalformed) {
            // The start reports one that is malformed.
        }
        return keys;
    }
}
