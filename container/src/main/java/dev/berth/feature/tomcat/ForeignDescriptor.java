package dev.berth.feature.tomcat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.berth.core.config.Refusal;
import dev.berth.core.engine.DescriptorParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.xml.XmlParser.Attribute;
import org.eclipse.jetty.xml.XmlParser.Node;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** One descriptor of another container, read into what Berth applies and the items that it does not. */
final class ForeignDescriptor {
    private static final String TOMCAT = "META-INF/context.xml";
    private static final Pattern IN_WEB_INF =
            Pattern.compile("(jetty\\d*-(ee\\d+-)?(web|env)|web-jetty|tomcat-web|(jboss|glassfish|payara|sun|resin)-web"
                    + "|jboss-(all|deployment-structure)|weblogic)\\.xml|ibm-web-(bnd|ext)\\.xm[li]"
                    + "|rewrite\\.config|undertow-handlers\\.conf");

    final String file;
    final List<AddressValve> valves = new ArrayList<>();
    final List<Node> entries = new ArrayList<>();
    final List<Item> items = new ArrayList<>();

    @Nullable
    RewriteRules rules;

    private final List<String> ignored;

    private ForeignDescriptor(Path root, String file, List<String> ignored) {
        this.file = file;
        this.ignored = ignored;
        try {
            read(Files.readAllBytes(root.resolve(file)));
        } catch (Refusal malformed) {
            // The parser takes what follows an & for an entity, and that may be a part of a password.
            String why = malformed.problem().what().replaceAll("entity \"[^\"]*\"", "entity after an &");
            addWholeFile("what cannot be read", "mend it: " + why.replaceFirst("\\.$", ""));
        } catch (IOException | SAXException e) {
            addWholeFile("what cannot be read", e.toString());
        }
    }

    /** @param ignored the keys of {@code safe-to-ignore}. An entry or rules that it names are not applied. */
    static List<ForeignDescriptor> allIn(Path root, List<String> ignored) {
        String[] inWebInf =
                Objects.requireNonNullElse(root.resolve("WEB-INF").toFile().list(), new String[0]);
        Stream<String> others = Stream.of(inWebInf)
                .filter(IN_WEB_INF.asMatchPredicate())
                .sorted()
                .map(name -> "WEB-INF/" + name);
        return Stream.concat(Stream.of(TOMCAT), others)
                .filter(file -> Files.isRegularFile(root.resolve(file)))
                .map(file -> new ForeignDescriptor(root, file, ignored))
                .toList();
    }

    private void read(byte[] bytes) throws Refusal, SAXException {
        String text = new String(bytes, ISO_8859_1);
        if (text.lines().allMatch(line -> line.isBlank() || line.strip().startsWith("#"))) {
            return;
        }
        if (file.endsWith("rewrite.config") && !ignored.contains("rewrite.config")) {
            rules = new RewriteRules(new String(bytes, UTF_8));
            return;
        }
        if (!file.contains(".xm")) {
            addWholeFile("the rules", "use a servlet filter or a proxy");
            return;
        }
        Node root = new DescriptorParser().read(file, bytes);
        if (!file.equals(TOMCAT)) {
            Elements.childrenOf(root).forEach(this::addElement);
        } else if (root.getTag().equals("Context")) {
            readContext(root);
        } else {
            addElement(root);
        }
    }

    private void readContext(Node context) {
        for (Attribute attribute : context.getAttributes()) {
            String name = attribute.getName();
            items.add(new Item(file, name, name, Equivalents.of(name), !HarmlessItems.isContextAttribute(attribute)));
        }
        for (Node element : Elements.childrenOf(context)) {
            if (AddressValve.isDeclaredBy(element)) {
                addValve(element);
            } else if (ContextEntries.isEntry(element)
                    && !ignored.contains(itemOf(element).key())) {
                addEntry(element);
            } else if (!RewriteRules.isValve(element)) {
                addElement(element);
            }
        }
    }

    private void addValve(Node element) {
        try {
            valves.add(new AddressValve(element));
        } catch (IllegalArgumentException e) {
            String advice = "its allow, deny or denyStatus is malformed, or has a ${placeholder} that is not set";
            items.add(new Item(file, nameOf(element), textOf(element), advice, true));
        }
    }

    private void addEntry(Node element) {
        entries.add(element);
        List<String> unknown = element.getTag().equals("Resource")
                ? JdbcResource.withoutEffect(Elements.attributesOf(element))
                : List.of();
        if (!unknown.isEmpty()) {
            String text = String.join(", ", unknown) + " of <Resource> " + element.getAttribute("name");
            items.add(new Item(file, nameOf(element), text, "docs/jndi.md lists what Berth's pool has", false));
        }
    }

    private void addElement(Node element) {
        items.add(itemOf(element));
    }

    private Item itemOf(Node element) {
        String text = textOf(element);
        return new Item(file, nameOf(element), text, Equivalents.of(text), !HarmlessItems.isElement(file, element));
    }

    private void addWholeFile(String text, String advice) {
        items.add(new Item(file, "", text, advice, true));
    }

    /**
     * The name for {@code safe-to-ignore}. It includes the classes that the element names, so that ignoring one {@code
     * insertHandler} does not ignore every other. An example is {@code LockOutRealm+JNDIRealm}.
     */
    private static String nameOf(Node element) {
        Stream<String> own = Stream.of(Elements.labelOf(element), element.getAttribute("name", ""));
        Stream<String> inside = Elements.descendantsOf(element).flatMap(each -> Elements.classOf(each).stream());
        return Stream.concat(own, inside)
                .filter(name -> !name.isEmpty())
                .map(name -> name.substring(name.lastIndexOf('.') + 1))
                .distinct()
                .collect(joining("+"));
    }

    private static String textOf(Node element) {
        return Stream.of("name", "className", "class", "type")
                .map(element::getAttribute)
                .filter(Objects::nonNull)
                .reduce("<" + element.getTag() + ">", (text, value) -> text + " " + value);
    }
}
