package omnigraph.storage.cloud;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of a store's answer. */
record Xml(Element element) {
    /** {@code root} is the name that the outermost element must have. */
    static Xml parse(Answer answer, String root) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            // The default handler prints.
            parser.setErrorHandler(new DefaultHandler());
            Element top = parser.parse(new ByteArrayInputStream(answer.orThrow().body()))
                    .getDocumentElement();
            if (top.getTagName().equals(root)) {
                return new Xml(top);
            }
        } catch (IOException | SAXException _) {
            // Reported below.
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
        throw Settings.wrong("the endpoint is not an object store: its answer is not a " + root);
    }

    static String tag(String name, Object text) {
        String escaped =
                text.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return "<" + name + ">" + escaped + "</" + name + ">";
    }

    /** The elements at a path of names beneath this one. */
    List<Xml> all(String path) {
        String[] names = path.split("/", 2);
        List<Xml> found = new ArrayList<>();
        for (Node node = element.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element child && child.getTagName().equals(names[0])) {
                found.addAll(names.length == 1 ? List.of(new Xml(child)) : new Xml(child).all(names[1]));
            }
        }
        return found;
    }

    /** Empty if there is no such element. */
    String text(String path) {
        List<Xml> found = all(path);
        return found.isEmpty() ? "" : found.getFirst().element.getTextContent();
    }
}
