package dev.berth.core.engine;

import dev.berth.core.config.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import javax.xml.XMLConstants;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.XmlStreamReader;
import org.eclipse.jetty.xml.XmlParser;
import org.eclipse.jetty.xml.XmlParser.Node;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;

/** Reads descriptors with the JDK's parser, whichever one the app brings. It opens nothing that they refer to. */
public final class DescriptorParser extends XmlParser {
    private @Nullable String dtd;

    public DescriptorParser() throws SAXException {
        super(false);
        SAXParser parser = getSAXParser();
        parser.getXMLReader().setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        // An external entity is an error, and not skipped: it might have held the app's security constraints.
        parser.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        parser.setProperty("http://xml.org/sax/properties/lexical-handler", new DefaultHandler2() {
            @Override
            public void startDTD(String name, @Nullable String publicId, @Nullable String systemId) {
                dtd = systemId;
            }
        });
    }

    /** Parses the bytes of the file with that name. */
    public Node read(String file, byte[] bytes) throws Refusal {
        dtd = null;
        try {
            // Editors and templates leave blank lines before the declaration, which has done its work by now.
            String text = decode(bytes).replaceFirst("^(\\s+)<\\?xml\\s[^>\\n]*>", "$1");
            Node root = parse(new InputSource(new StringReader(text)));
            if (text.indexOf('\ufffd') >= 0 && root.toString().indexOf('\ufffd') >= 0) {
                throw new Refusal(file + " is not in the encoding that it declares.", "Save it as UTF-8.");
            }
            if (text.contains("${")) {
                Placeholders.fill(root);
            }
            return root;
        } catch (SAXParseException e) {
            String where = file + ", line " + Math.max(1, e.getLineNumber());
            throw String.valueOf(e.getMessage()).contains("accessExternalDTD")
                    ? new Refusal(
                            where + ", uses an external entity, which Berth never reads.", "Put its text in place.")
                    : new Refusal(where + ", is malformed XML: " + e.getMessage(), "Mend the file.");
        } catch (SAXException | IOException e) {
            throw new Refusal(file + " cannot be read: " + e + ".", "Save it as XML in UTF-8.");
        }
    }

    /** The DTD that the last descriptor named. */
    @Override
    public @Nullable String getDTD() {
        return dtd;
    }

    @Override
    protected SAXParserFactory newSAXParserFactory() {
        return SAXParserFactory.newDefaultInstance();
    }

    /** Nothing is validated, so the slow catalogs of schemas are not needed. */
    @Override
    public void addCatalog(URI catalog) {}

    @Override
    public void addCatalog(URI catalog, Class<?> base) {}

    /** A byte-order mark outranks the declaration: an editor that changes the encoding leaves that as it was. */
    private static String decode(byte[] bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(new ByteArrayInputStream(bytes))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        return in.hasBOM()
                ? IOUtils.toString(in, in.getBOMCharsetName())
                : IOUtils.toString(XmlStreamReader.builder().setByteArray(bytes).get());
    }
}
