package dev.shortlist.source.xlsx;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import com.google.common.base.Strings;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A cursor over the elements of one XML file in a workbook. Names are matched without their namespace. */
final class XmlPart {
    private interface Step<T> {
        T take() throws XMLStreamException;
    }

    private final XMLStreamReader reader;
    private final String root;

    /** Starts at the root element. */
    XmlPart(InputStream content) {
        XMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        reader = unchecked(() -> factory.createXMLStreamReader(content));
        nextIn("");
        root = reader.getLocalName();
    }

    /** Moves to the next element, at any depth. Returns false at the end of the file. */
    boolean next() {
        return nextIn(root);
    }

    /** Moves to the next element, at any depth. Returns false if the element named {@code parent} ends first. */
    boolean nextIn(String parent) {
        return unchecked(() -> {
            while (reader.next() != XMLStreamConstants.START_ELEMENT) {
                if (reader.isEndElement() && is(parent)) {
                    return false;
                }
            }
            return true;
        });
    }

    boolean is(String name) {
        return reader.getLocalName().equals(name);
    }

    /** Returns an attribute's value, or an empty string if the element has no such attribute. */
    String attribute(String name) {
        return Strings.nullToEmpty(reader.getAttributeValue(null, name));
    }

    boolean flag(String name) {
        return attribute(name).matches("1|true");
    }

    /** Returns the current element's text, and moves to the element's end. */
    String text() {
        return unchecked(reader::getElementText);
    }

    /** Reads a string to its end: the text of its runs, without the indentation between them and without phonetic guides. */
    String richText() {
        String parent = reader.getLocalName();
        StringBuilder text = new StringBuilder();
        while (nextIn(parent)) {
            if (is("t")) {
                text.append(text());
            } else if (is("rPh")) {
                richText();
            }
        }
        return text.toString();
    }

    private static <T> T unchecked(Step<T> step) {
        try {
            return step.take();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }
}
