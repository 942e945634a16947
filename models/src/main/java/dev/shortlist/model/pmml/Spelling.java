package dev.shortlist.model.pmml;

import dev.shortlist.Names;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dmg.pmml.StringValue;
import org.jpmml.model.JAXBUtil;
import org.jpmml.model.ReflectionUtil;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * Rejects misspelt attributes and keywords. The parser would silently drop them, and the model would score with default
 * values. A keyword that differs only in letter case is corrected.
 */
final class Spelling extends XMLFilterImpl {
    /** The allowed keywords, by element and then attribute. The set is empty for an attribute that is not an enumeration. */
    private static final Map<String, Map<String, Set<String>>> KEYWORDS = keywords();

    /** Elements whose contents are not checked, because they hold the exporter's own markup or do not affect the score. */
    private static final Set<String> FOREIGN =
            Set.of("Extension", "row", "Header", "MiningBuildTask", "ModelStats", "ModelExplanation");

    private int depthInForeign;

    private static Map<String, Map<String, Set<String>>> keywords() {
        Map<String, Map<String, Set<String>>> elements = new HashMap<>();
        Arrays.stream(JAXBUtil.getObjectFactoryClasses())
                .flatMap(factory -> Arrays.stream(factory.getMethods()))
                .map(Method::getReturnType)
                .filter(type -> type.isAnnotationPresent(XmlRootElement.class))
                .forEach(type -> {
                    Map<String, Set<String>> attributes = elements.computeIfAbsent(
                            type.getAnnotation(XmlRootElement.class).name(), unused -> new TreeMap<>());
                    for (java.lang.reflect.Field field : ReflectionUtil.getFields(type)) {
                        XmlAttribute attribute = field.getAnnotation(XmlAttribute.class);
                        if (attribute != null) {
                            Set<String> words =
                                    attributes.computeIfAbsent(attribute.name(), unused -> new LinkedHashSet<>());
                            Stream.ofNullable(field.getType().getEnumConstants())
                                    .flatMap(Arrays::stream)
                                    .forEach(word -> words.add(((StringValue<?>) word).value()));
                        }
                    }
                });
        return elements;
    }

    @Override
    public void startElement(String uri, String element, String qualifiedName, Attributes attributes)
            throws SAXException {
        depthInForeign += depthInForeign > 0 || FOREIGN.contains(element) ? 1 : 0;
        Map<String, Set<String>> known = depthInForeign > 0 ? null : KEYWORDS.get(element);
        super.startElement(uri, element, qualifiedName, known == null ? attributes : checked(attributes, known));
    }

    @Override
    public void endElement(String uri, String element, String qualifiedName) throws SAXException {
        depthInForeign = Math.max(0, depthInForeign - 1);
        super.endElement(uri, element, qualifiedName);
    }

    private static Attributes checked(Attributes given, Map<String, Set<String>> known) throws SAXException {
        AttributesImpl attributes = new AttributesImpl(given);
        for (int i = 0; i < given.getLength(); i++) {
            String name = given.getLocalName(i);
            String value = given.getValue(i);
            Set<String> words = known.get(name);
            if (words == null && given.getURI(i).isEmpty() && !name.startsWith("x-")) {
                Optional<String> meant =
                        Names.nearest(name, known.keySet()).filter(other -> given.getIndex("", other) < 0);
                if (meant.isPresent()) {
                    throw new SAXException(
                            "it has no attribute " + Names.quote(name) + ", which may be meant as " + meant.get());
                }
            } else if (words != null && !words.isEmpty() && !value.isBlank() && !words.contains(value)) {
                attributes.setValue(
                        i,
                        words.stream()
                                .filter(value.strip()::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(() -> new SAXException("its " + name + " is " + Names.quote(value)
                                        + ", which is none of: " + Names.list(words))));
            }
        }
        return attributes;
    }
}
