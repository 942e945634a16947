package dev.shortlist.model.pmml;

import com.google.common.base.CaseFormat;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dmg.pmml.Interval;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.PMMLObject;
import org.dmg.pmml.TargetValue;
import org.dmg.pmml.tree.Node;
import org.jpmml.evaluator.DuplicateFieldException;
import org.jpmml.evaluator.DuplicateFieldValueException;
import org.jpmml.evaluator.EvaluationException;
import org.jpmml.evaluator.InvalidArgumentException;
import org.jpmml.evaluator.InvalidArgumentListException;
import org.jpmml.evaluator.InvisibleFieldException;
import org.jpmml.evaluator.MissingFieldException;
import org.jpmml.evaluator.TypeCheckException;
import org.jpmml.evaluator.UndefinedResultException;
import org.jpmml.model.InvalidAttributeException;
import org.jpmml.model.InvalidMarkupException;
import org.jpmml.model.MissingAttributeException;
import org.jpmml.model.MissingMarkupException;
import org.jpmml.model.PMMLException;
import org.jpmml.model.UnsupportedMarkupException;
import org.jspecify.annotations.Nullable;

/** Distinguishes a fault in the model, which stops the run, from a row that the model cannot score, and words model faults for the user. */
public final class Faults {
    private static final Pattern STRUCTURAL =
            Pattern.compile("cannot be used in comparison|not scorable|^Function .* is not defined|No PMML data type");

    /** The last part of a path such as TreeModel@missingValueStrategy=none, and its value. */
    private static final Pattern NAMED_PART = Pattern.compile("[@/]<?(\\w+)>?(?:=(\\S+))?(?: |$)");

    private static final Pattern JAVA_CLASS =
            Pattern.compile("\\b(java|org[.](jpmml|dmg))[.]\\w+[.A-Z]|\\bHas[A-Z]\\w+");

    private static final Pattern LACKED_RESULT = Pattern.compile("Expected \\S*Has([A-Z]\\w+?)(Ranking)? value");

    private Faults() {}

    /** Runs one step of loading a model, and turns JPMML's exceptions into messages for the user. */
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
            // A segment with no prediction sets no outputs, so reading one of its outputs fails as a missing field.
            return Usage.outputNames(document.model())
                    .anyMatch(name -> String.valueOf(failure.getMessage()).contains('"' + name + '"'));
        }
        if (failure instanceof EvaluationException) {
            return !(failure instanceof InvalidArgumentListException
                    || failure instanceof DuplicateFieldValueException
                    || failure instanceof InvisibleFieldException
                    || STRUCTURAL.matcher(String.valueOf(failure.getMessage())).find());
        }
        return isAboutValue(failure);
    }

    /** Whether the failure depends on the row's values: a value did not convert, or a function is not defined for the value. */
    static boolean isAboutValue(RuntimeException failure) {
        return failure instanceof ArithmeticException
                || failure instanceof IllegalArgumentException
                || failure instanceof DateTimeException
                || failure instanceof StringIndexOutOfBoundsException
                || failure instanceof UndefinedResultException
                || failure instanceof InvalidArgumentException
                || String.valueOf(failure.getMessage()).endsWith("returned invalid value");
    }

    /** @param whole the element to blame if the failure names none */
    static ShortlistException of(RuntimeException failure, @Nullable PMMLObject whole) {
        String cause = inPlainWords(failure);
        return ShortlistException.invalid(
                message(failure instanceof PMMLException pmml && pmml.hasContext() ? pmml.getContext() : whole, cause),
                failure);
    }

    private static String inPlainWords(RuntimeException failure) {
        String said = String.valueOf(failure.getMessage());
        Matcher named = NAMED_PART.matcher(said);
        String part = named.find() ? named.group(1) : "";
        String value = part.isEmpty() || named.group(2) == null ? "" : Names.quote(named.group(2));
        if (failure instanceof MissingMarkupException) {
            return failure instanceof MissingAttributeException
                    ? "it lacks the attribute " + part
                    : switch (part) {
                        case "Expression" -> "it lacks an expression, such as Apply, FieldRef or Constant";
                        case "Predicate" -> "it lacks a predicate, such as True or SimplePredicate";
                        case "Measure" -> "it lacks a measure, such as euclidean";
                        case "isScorable" -> "it has no model that can score";
                        default -> "it lacks the element " + part;
                    };
        } else if (failure instanceof UnsupportedMarkupException) {
            return (value.isEmpty() ? "this kind of element" : "its " + part + " is " + value + ", and that")
                    + " cannot be evaluated by JPMML";
        } else if (failure instanceof InvalidAttributeException) {
            return "its " + part + (value.isEmpty() ? "" : " is " + value + ", which") + " does not fit this model";
        } else if (failure instanceof InvalidMarkupException invalid) {
            return whatIsInvalid(invalid.getContext());
        } else if (failure instanceof DuplicateFieldException || failure instanceof DuplicateFieldValueException) {
            return "the name " + said.replaceFirst("[^\"]*(\".*\").*", "$1")
                    + " is given to a field twice, with two meanings";
        } else if (failure instanceof NumberFormatException) {
            return "a number cannot be read (" + said + ")";
        } else if (failure.getMessage() == null || JAVA_CLASS.matcher(said).find()) {
            Matcher lacked = LACKED_RESULT.matcher(said);
            return lacked.find()
                    ? "an output asks for its "
                            + CaseFormat.UPPER_CAMEL
                                    .to(CaseFormat.LOWER_UNDERSCORE, lacked.group(1))
                                    .replace('_', ' ') + ", and this kind of model has none"
                    : failure instanceof TypeCheckException
                            ? "a value or a prediction has the wrong type for this element"
                            : "JPMML cannot evaluate it";
        }
        return said;
    }

    private static String whatIsInvalid(@Nullable PMMLObject element) {
        if (element instanceof OutputField output) {
            return "the output " + Names.quote(String.valueOf(output.getName())) + " asks for a "
                    + output.getResultFeature().value() + " that this model cannot give, or repeats another's name";
        } else if (element instanceof Interval) {
            return "its left margin is above its right one";
        } else if (element instanceof org.dmg.pmml.general_regression.ParamMatrix) {
            return "its coefficients do not match the model's parameters and classes";
        } else if (element instanceof org.dmg.pmml.Array) {
            return "it does not hold as many values of its type as it says, or as there are fields";
        } else if (element instanceof org.dmg.pmml.MapValues || element instanceof org.dmg.pmml.InlineTable) {
            return "its table repeats a key, or lacks a column that it names";
        } else if (element instanceof org.dmg.pmml.NormContinuous) {
            return "it needs two or more LinearNorm elements, in rising order";
        } else if (element instanceof org.dmg.pmml.DataField) {
            return "its name is given to another field too, or its values do not fit its type";
        }
        return "it has too many or too few parts, or one that does not go with the others";
    }

    /** Reports a model fault found while scoring real data. JPMML's message may quote the row, so it is marked as customer data. */
    static ShortlistException onRealRow(RuntimeException failure, PMMLObject whole) {
        Message message = Message.of("On a row of the data: ")
                .then(of(failure, whole).getMessage(), Message.Clearance.CUSTOMER_DATA);
        return ShortlistException.of(ShortlistException.Code.INVALID, List.of(message), failure);
    }

    static String message(@Nullable PMMLObject element, String cause) {
        return "The model cannot score" + (element == null ? "" : ", because of " + place(element)) + ": " + cause
                + ". Export the model again, or fix the file.";
    }

    /** Describes where an element is in the file, such as "element Apply at line 12". */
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
