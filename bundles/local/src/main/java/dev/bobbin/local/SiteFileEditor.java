package dev.bobbin.local;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.AtomicFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Sets properties in one of Hadoop's files, and keeps its other properties, its includes and its comments. */
final class SiteFileEditor {
    private static final String NOTE = "Set by 'bobbin local' at every start.";

    private final Document document;
    private boolean isChanged;

    private SiteFileEditor(Document document) {
        this.document = document;
    }

    /**
     * Makes the file if there is none, and leaves it untouched if nothing needs to change.
     *
     * @param defaults added unless the file has them
     * @param fixed set whatever the file says
     */
    static void edit(Path file, Map<String, String> defaults, Map<String, String> fixed) throws IOException {
        try {
            SiteFileEditor editor = new SiteFileEditor(read(file));
            new TreeMap<>(defaults).forEach(editor::suggest);
            new TreeMap<>(fixed).forEach(editor::fix);
            if (editor.isChanged) {
                editor.write(file);
            }
        } catch (SAXException e) {
            throw new ConfigurationException(file + " is not well-formed XML: " + e.getMessage());
        } catch (ParserConfigurationException | TransformerException e) {
            throw new IOException("Cannot update " + file + ": " + e.getMessage(), e);
        }
    }

    private static Document read(Path file) throws IOException, SAXException, ParserConfigurationException {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
        factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "file");
        DocumentBuilder builder = factory.newDocumentBuilder();
        builder.setErrorHandler(new DefaultHandler());
        if (Files.exists(file) && Files.size(file) > 0) {
            return builder.parse(file.toFile());
        }
        Document empty = builder.newDocument();
        empty.appendChild(empty.createElement("configuration")).setTextContent("\n");
        return empty;
    }

    private void suggest(String key, String value) {
        if (declarations(key).isEmpty()) {
            append(key, value);
        }
    }

    private void fix(String key, String value) {
        List<Element> declarations = declarations(key);
        if (declarations.size() == 1 && field(declarations.get(0), "value").equals(value)) {
            return;
        }
        for (Element stale : declarations) {
            // With its line, so that the file does not grow from start to start.
            Node indent = stale.getPreviousSibling();
            if (indent != null && indent.getNodeType() == Node.TEXT_NODE) {
                indent.setNodeValue(indent.getNodeValue().stripTrailing());
            }
            stale.getParentNode().removeChild(stale);
        }
        Element property = append(key, value);
        addField(property, "description", NOTE);
    }

    private List<Element> declarations(String key) {
        NodeList properties = document.getElementsByTagName("property");
        return IntStream.range(0, properties.getLength())
                .mapToObj(index -> (Element) properties.item(index))
                .filter(property -> field(property, "name").equals(key))
                .toList();
    }

    /** Hadoop takes a name or a value from an element or an attribute. */
    private static String field(Element property, String name) {
        Node element = property.getElementsByTagName(name).item(0);
        return (element == null ? property.getAttribute(name) : element.getTextContent()).strip();
    }

    private Element append(String key, String value) {
        Element root = document.getDocumentElement();
        Element property = document.createElement("property");
        property.setTextContent("\n  ");
        addField(property, "name", key);
        addField(property, "value", value);
        root.appendChild(document.createTextNode("  "));
        root.appendChild(property);
        root.appendChild(document.createTextNode("\n"));
        isChanged = true;
        return property;
    }

    private void addField(Element property, String name, String text) {
        property.appendChild(document.createTextNode("  "));
        property.appendChild(document.createElement(name)).setTextContent(text);
        property.appendChild(document.createTextNode("\n  "));
    }

    private void write(Path file) throws IOException, TransformerException {
        document.setXmlStandalone(true);
        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        TransformerFactory.newDefaultInstance()
                .newTransformer()
                .transform(new DOMSource(document), new StreamResult(xml));
        // A site file may hold passwords.
        AtomicFiles.writeKeepingMode(file, xml.toByteArray());
    }
}
