package dev.berth.core.engine;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.xml.XmlParser.Node;

/** Fills in {@code ${name}} and {@code ${name:-default}} from system properties. An unknown name is left for the app. */
public final class Placeholders {
    private static final Pattern INNERMOST = Pattern.compile("\\$\\{([^${}]+?)(?::-([^{}]*))?}");
    private static final int DEEPEST_NESTING = 10;

    private Placeholders() {}

    public static String fill(String text) {
        String filled = text;
        for (int depth = 0; depth < DEEPEST_NESTING && filled.contains("${"); depth++) {
            filled = INNERMOST
                    .matcher(filled)
                    .replaceAll(found -> Matcher.quoteReplacement(System.getProperty(
                            found.group(1), Objects.requireNonNullElse(found.group(2), found.group()))));
        }
        return filled;
    }

    /** In the text of an element and of all below it. A value stays text, whatever markup it holds. */
    static void fill(Node element) {
        if (element.size() == 1 && element.get(0) instanceof String text) {
            // A node joins a text to one that came just before it, even if it has been cleared since.
            element.add(new Object());
            element.clear();
            element.add(fill(text));
        }
        for (Object child : element) {
            if (child instanceof Node node) {
                fill(node);
            }
        }
    }
}
