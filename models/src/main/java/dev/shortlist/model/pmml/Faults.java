package dev.shortlist.model.pmml;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.dmg.pmml.PMMLObject;
import org.dmg.pmml.TargetValue;
import org.dmg.pmml.tree.Node;
import org.jpmml.evaluator.DuplicateFieldValueException;
import org.jpmml.evaluator.EvaluationException;
import org.jpmml.evaluator.InvalidArgumentListException;
import org.jpmml.evaluator.InvisibleFieldException;
import org.jpmml.evaluator.MissingFieldException;
import org.jpmml.model.MissingAttributeException;
import org.jpmml.model.PMMLException;
import org.jspecify.annotations.Nullable;

/** Tells a fault of the model, which stops everything, from a row that the model cannot score. */
public final class Faults {
    private static final Pattern STRUCTURAL =
            Pattern.compile("cannot be used in comparison|not scorable|^Function .* is not defined|No PMML data type");

    private Faults() {}

    /** Runs a step of loading, and words whatever JPMML throws for the user. */
    public static <T> T explain(Supplier<T> step) {
        try {
            return step.get();
        } catch (PMMLException | UnsupportedOperationException | IllegalArgumentException e) {
            throw of(e, null);
        }
    }

    static boolean isRowFault(RuntimeException failure, Document document) {
        if (failure instanceof MissingAttributeException missing) {
            // The row had to fall back on a default child, a default score or a prior, and the file gives none.
            return missing.getContext() instanceof Node
                    || missing.getContext() instanceof TargetValue
                    || missing.getContext() instanceof org.dmg.pmml.rule_set.RuleSet;
        }
        if (failure instanceof MissingFieldException) {
            // A model that predicts nothing declares no outputs, and whatever reads one then finds no such field.
            return Usage.outputNames(document).stream()
                    .anyMatch(name -> String.valueOf(failure.getMessage()).contains('"' + name + '"'));
        }
        if (failure instanceof EvaluationException) {
            return !(failure instanceof InvalidArgumentListException
                    || failure instanceof DuplicateFieldValueException
                    || failure instanceof InvisibleFieldException
                    || STRUCTURAL.matcher(String.valueOf(failure.getMessage())).find());
        }
        return failure instanceof ArithmeticException
                || failure instanceof NumberFormatException
                || failure instanceof DateTimeException;
    }

    /** @param whole the element to blame if the failure names none */
    static ShortlistException of(RuntimeException failure, @Nullable PMMLObject whole) {
        String cause =
                requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
        if (failure instanceof NumberFormatException) {
            cause = "a number cannot be read (" + cause + ")";
        }
        return ShortlistException.invalid(
                message(failure instanceof PMMLException pmml && pmml.hasContext() ? pmml.getContext() : whole, cause),
                failure);
    }

    /** JPMML's words may quote the row. */
    static ShortlistException onRealRow(RuntimeException failure, PMMLObject whole) {
        Message message = Message.of("On a row of the data: ")
                .then(of(failure, whole).getMessage(), Message.Clearance.CUSTOMER_DATA);
        return ShortlistException.of(ShortlistException.Code.INVALID, List.of(message), failure);
    }

    static String message(@Nullable PMMLObject element, String cause) {
        return "The model cannot score" + (element == null ? "" : ", because of " + place(element)) + ": " + cause
                + ". Export the model again, or fix the file.";
    }

    /** Such as "element Apply at line 12". */
    public static String place(PMMLObject element) {
        Class<?> type = element.getClass();
        while (!type.isAnnotationPresent(jakarta.xml.bind.annotation.XmlRootElement.class)
                && type.getSuperclass() != PMMLObject.class) {
            type = type.getSuperclass();
        }
        String name = element instanceof Node ? "Node" : type.getSimpleName();
        return "element " + name
                + (element.getLocator() == null
                        ? ""
                        : " at line " + element.getLocator().getLineNumber());
    }
}
