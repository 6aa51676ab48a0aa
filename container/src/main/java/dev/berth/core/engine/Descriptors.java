package dev.berth.core.engine;

import dev.berth.core.config.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jetty.ee11.webapp.FragmentDescriptor;
import org.eclipse.jetty.ee11.webapp.MetaData;
import org.eclipse.jetty.ee11.webapp.StandardDescriptorProcessor;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.ee11.webapp.WebDescriptor;
import org.eclipse.jetty.util.resource.Resource;
import org.eclipse.jetty.xml.XmlParser.Node;
import org.jspecify.annotations.Nullable;

/** Hands {@code web.xml} and the web fragments to Jetty. An app that has neither never loads an XML parser. */
final class Descriptors {
    private final WebAppContext context;
    private final MetaData metaData;
    private final DescriptorParser parser;

    Descriptors(WebAppContext context) throws Exception {
        this.context = context;
        this.metaData = context.getMetaData();
        this.parser = new DescriptorParser();
        metaData.setXmlParser(parser);
        metaData.addDescriptorProcessor(new StandardDescriptorProcessor());
    }

    void read(Path webXml, List<Library> libraries) throws Exception {
        if (!Files.isRegularFile(webXml)) {
            addFragments(libraries, false);
            return;
        }
        Node root = parser.read("WEB-INF/web.xml", Files.readAllBytes(webXml));
        WebDescriptor descriptor = new Main(resource(webXml), root, parser.getDTD());
        boolean ordered = root.get("absolute-ordering") != null;
        metaData.setAllowDuplicateFragmentNames(ordered);
        if (ordered && isComplete(root)) {
            // Fragments have no effect then, but their names still say which jars' initializers run.
            addFragments(libraries, true);
        }
        metaData.setWebDescriptor(descriptor);
        context.getContext().getServletContext().setEffectiveMajorVersion(descriptor.getMajorVersion());
        context.getContext().getServletContext().setEffectiveMinorVersion(descriptor.getMinorVersion());
        if (!isComplete(root)) {
            addFragments(libraries, false);
        }
    }

    private void addFragments(List<Library> libraries, boolean namesOnly) throws Exception {
        for (Library library : libraries) {
            byte[] bytes = library.contents().fragment();
            if (bytes != null && library.isJar()) {
                Resource jar = resource(library.path());
                metaData.addFragmentDescriptor(jar, new Fragment(jar, fragment(jar.getFileName(), bytes, namesOnly)));
            }
        }
    }

    private Node fragment(String jar, byte[] bytes, boolean nameOnly) throws Refusal {
        Node root = parser.read("META-INF/web-fragment.xml of WEB-INF/lib/" + jar, bytes);
        Node name = root.get("name");
        if (nameOnly) {
            root.clear();
            if (name != null) {
                root.add(name);
            }
        }
        return root;
    }

    private Resource resource(Path path) {
        return context.getResourceFactory().newResource(path);
    }

    /** Jetty would also take an old or missing version for complete, and so ignore annotations that Tomcat reads. */
    private static boolean isComplete(Node root) {
        return root.getAttribute("metadata-complete", "").strip().matches("(?i)true|1");
    }

    private static final class Main extends WebDescriptor {
        Main(Resource file, Node root, @Nullable String dtd) {
            super(file);
            _root = root;
            _dtd = dtd;
        }

        @Override
        public void processVersion() {
            super.processVersion();
            _metaDataComplete = isComplete(_root);
            if (_dtd == null && _root.getAttribute("version") == null) {
                _majorVersion = 6;
                _minorVersion = 1;
            }
        }
    }

    private static final class Fragment extends FragmentDescriptor {
        Fragment(Resource jar, Node root) {
            super(jar);
            _root = root;
        }

        @Override
        public void processVersion() {
            super.processVersion();
            _metaDataComplete = isComplete(_root);
        }

        /** Jetty numbers nameless fragments with a counter that apps starting together would race for. */
        @Override
        public void processName() {
            super.processName();
            _name = _name.startsWith(NAMELESS) ? NAMELESS + _xml.getFileName() : _name;
        }
    }
}
