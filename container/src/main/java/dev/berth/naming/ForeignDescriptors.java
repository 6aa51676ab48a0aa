package dev.berth.naming;

import dev.berth.problem.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Says what in another container's descriptors has no effect here. It shows names and never values, which may be secrets. */
final class ForeignDescriptors {
    private static final String TOMCAT = "META-INF/context.xml";
    private static final String OTHERS =
            "(jetty-(ee\\d+-)?(web|env)|web-jetty|tomcat-web|(jboss|glassfish|payara|sun|resin)-web"
                    + "|jboss-deployment-structure|weblogic|ibm-web-(bnd|ext))\\.xml|rewrite\\.config";

    private ForeignDescriptors() {}

    static void report(String app, Path root) {
        String[] inWebInf =
                Objects.requireNonNullElse(root.resolve("WEB-INF").toFile().list(), new String[0]);
        if (Files.isRegularFile(root.resolve(TOMCAT))) {
            report(app, root, TOMCAT);
        }
        Stream.of(inWebInf)
                .filter(name -> name.matches(OTHERS))
                .sorted()
                .forEach(name -> report(app, root, "WEB-INF/" + name));
    }

    private static void report(String app, Path root, String file) {
        Set<String> lines = new LinkedHashSet<>();
        if (file.endsWith(".xml")) {
            try {
                read(root.resolve(file), lines);
            } catch (IOException | XMLStreamException e) {
                lines.add("The rest of it cannot be read as XML.");
            }
        }
        lines.add("The app's own settings go in conf/apps/" + app + ".properties. See docs/moving.md.");
        Log.warn(app + ": " + file + " has no effect on Berth.", lines.toArray(String[]::new));
    }

    private static void read(Path file, Set<String> lines) throws IOException, XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (var bytes = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(bytes);
            for (int depth = 0; xml.hasNext(); ) {
                xml.next();
                if (xml.isEndElement()) {
                    depth--;
                } else if (xml.isStartElement() && ++depth <= 2) {
                    (depth == 1 ? attributes(xml) : List.of(element(xml)))
                            .forEach(item -> lines.add(item + ": " + Equivalents.of(item)));
                }
            }
        }
    }

    private static List<String> attributes(XMLStreamReader xml) {
        return Stream.iterate(0, i -> i < xml.getAttributeCount(), i -> i + 1)
                .filter(i -> xml.getLocalName().equals("Context"))
                .map(xml::getAttributeLocalName)
                .toList();
    }

    private static String element(XMLStreamReader xml) {
        return Stream.of("name", "className", "class", "type")
                .map(attribute -> xml.getAttributeValue(null, attribute))
                .filter(Objects::nonNull)
                .reduce("<" + xml.getLocalName() + ">", (text, value) -> text + " " + value);
    }
}
