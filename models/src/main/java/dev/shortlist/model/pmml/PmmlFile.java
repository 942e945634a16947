package dev.shortlist.model.pmml;

import com.google.common.base.Throwables;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.convert.NativeFiles;
import jakarta.xml.bind.JAXBException;
import jakarta.xml.bind.ValidationEvent;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.dmg.pmml.Model;
import org.dmg.pmml.PMML;
import org.jpmml.evaluator.LoadingModelEvaluatorBuilder;
import org.jpmml.model.filters.ImportFilter;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.XMLFilterImpl;

/** A parsed PMML file, in which every element records its line number. */
public record PmmlFile(PMML pmml, Model model, boolean declaresProbability) {
    private static final int MAX_DEPTH = 500;

    public static PmmlFile parse(byte[] bytes) {
        Reading reading = new Reading();
        LoadingModelEvaluatorBuilder builder = new LoadingModelEvaluatorBuilder()
                .setLocatable(true)
                .setVisitors(null)
                .setValidationEventHandler(event -> event.getSeverity() == ValidationEvent.WARNING)
                .setFilters(List.of(reading, new ImportFilter(), new Spelling()));
        try {
            builder.load(new ByteArrayInputStream(bytes));
        } catch (JAXBException
                | SAXException
                | javax.xml.parsers.ParserConfigurationException
                | IllegalArgumentException e) {
            throw reading.explain(e);
        }
        PMML pmml = builder.getPMML();
        Model model = reading.declaresProbability ? builder.getModel() : Margins.expose(pmml, builder.getModel());
        Repairs.apply(pmml, model);
        return new PmmlFile(pmml, model, reading.declaresProbability);
    }

    /** An XML filter that limits the nesting depth, and tracks the current element and line for error messages. */
    private static final class Reading extends XMLFilterImpl {
        private @Nullable Locator locator;
        private String element = "";
        private int line;
        private int depth;
        private boolean declaresProbability;

        @Override
        public void setDocumentLocator(Locator documentLocator) {
            locator = documentLocator;
            super.setDocumentLocator(documentLocator);
        }

        @Override
        public void startPrefixMapping(String prefix, String uri) throws SAXException {
            super.startPrefixMapping(prefix, Repairs.namespace(uri));
        }

        @Override
        public void startElement(String uri, String localName, String qualifiedName, Attributes attributes)
                throws SAXException {
            element = localName;
            line = locator == null ? 0 : locator.getLineNumber();
            if (depth == 0 && !localName.equals("PMML")) {
                throw new SAXException("the first element must be PMML");
            }
            if (++depth > MAX_DEPTH) {
                throw new SAXException("elements nest deeper than the limit of " + MAX_DEPTH);
            }
            declaresProbability |=
                    localName.equals("OutputField") && "probability".equals(attributes.getValue("feature"));
            super.startElement(
                    Repairs.namespace(uri), localName, qualifiedName, Repairs.attributes(localName, attributes));
        }

        @Override
        public void endElement(String uri, String localName, String qualifiedName) throws SAXException {
            depth--;
            super.endElement(Repairs.namespace(uri), localName, qualifiedName);
        }

        ShortlistException explain(Exception failure) {
            Throwable root = Throwables.getRootCause(failure);
            String cause = String.valueOf(root.getMessage()).replaceFirst("(?s)\\. Expected elements are.*|\\.$", "");
            String place = element.isEmpty() ? "" : " at element " + Names.shorten(element) + ", line " + line;
            if (root instanceof SAXParseException syntax) {
                place = " at line " + syntax.getLineNumber()
                        + (element.isEmpty() ? "" : ", in or after element " + Names.shorten(element));
                cause = cause.contains("DOCTYPE") ? "a DOCTYPE is not allowed" : cause;
            } else if (cause.startsWith("unexpected element")) {
                cause = "PMML has no such element in that place";
            } else if (root instanceof IllegalArgumentException) {
                cause = "a value cannot be read (" + cause + ")";
            }
            return ShortlistException.invalid(
                    "The file is not valid PMML" + place + ": " + cause
                            + (element.isEmpty()
                                    ? ". " + NativeFiles.HOW_TO_SAVE
                                    : ". Export the model again, or fix the file."),
                    failure);
        }
    }
}
