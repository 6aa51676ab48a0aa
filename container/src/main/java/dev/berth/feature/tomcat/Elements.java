package dev.berth.feature.tomcat;

import dev.berth.core.engine.Placeholders;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jetty.xml.XmlParser.Attribute;
import org.eclipse.jetty.xml.XmlParser.Node;

/** Navigates and identifies the elements of a parsed descriptor. */
final class Elements {
    private static final Set<String> NAMED_BY_CLASS = Set.of("Valve", "Realm", "Listener", "New");
    private static final Set<String> JETTY_CALLS = Set.of("Set", "Get", "Call", "Put");

    private Elements() {}

    static List<Node> childrenOf(Node element) {
        return element.stream()
                .filter(Node.class::isInstance)
                .map(Node.class::cast)
                .toList();
    }

    /** With their placeholders filled in. Tomcat takes a name in any case. */
    static Map<String, String> attributesOf(Node element) {
        Map<String, String> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Attribute attribute : element.getAttributes()) {
            attributes.put(attribute.getName(), Placeholders.fill(attribute.getValue()));
        }
        return attributes;
    }

    static Stream<Node> descendantsOf(Node element) {
        return childrenOf(element).stream().flatMap(child -> Stream.concat(Stream.of(child), descendantsOf(child)));
    }

    /** The class that an element names, either in an attribute or, in JBoss and Jetty descriptors, as its text. */
    static Optional<String> classOf(Node element) {
        if (element.getTag().equals("class-name") || element.getTag().equals("Class")) {
            return Optional.of(element.toString(false, true));
        }
        return Optional.ofNullable(element.getAttribute("className", element.getAttribute("class")))
                .map(String::strip);
    }

    /** Whether it is a call in Jetty's XML syntax, such as {@code <Set name="contextPath">}. */
    static boolean isJettyCall(Node element) {
        return JETTY_CALLS.contains(element.getTag());
    }

    /** What kind of thing it declares: its class, the method that it calls, or else its tag. */
    static String labelOf(Node element) {
        String tag = element.getTag();
        if (NAMED_BY_CLASS.contains(tag)) {
            return classOf(element).orElse(tag);
        }
        if (isJettyCall(element)) {
            return element.getAttribute("name", Objects.toString(element.getString("Name", false, true), tag));
        }
        return tag;
    }
}
