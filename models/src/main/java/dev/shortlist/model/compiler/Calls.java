package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.dmg.pmml.Apply;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Expression;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.jspecify.annotations.Nullable;

/** Compiles one Apply element (a function call), including its fallback values and the order in which it checks for missing values and errors. */
final class Calls {
    private final Expressions expressions;
    private final Vocabulary vocabulary;
    private final Apply call;
    private final @Nullable DataType wanted;
    private final List<Expression> operands;

    Calls(Expressions expressions, Apply call, @Nullable DataType wanted) {
        this.expressions = expressions;
        this.vocabulary = expressions.vocabulary;
        this.call = call;
        this.wanted = wanted;
        operands = call.hasExpressions() ? call.getExpressions() : List.of();
    }

    Typed compile() {
        InvalidValueTreatmentMethod invalid = call.getInvalidValueTreatment();
        if (invalid != InvalidValueTreatmentMethod.RETURN_INVALID
                && invalid != InvalidValueTreatmentMethod.AS_MISSING) {
            throw new Unsupported("invalidValueTreatment " + invalid.value(), call);
        }
        if (call.requireFunction().equals("if")) {
            return conditional();
        }
        List<Typed> arguments = operands.stream()
                .map(operand -> expressions.compile(operand, null))
                .toList();
        Typed result = expressions.inline(call, arguments);
        if (result == null) {
            BuiltIn function = BuiltIn.of(call, arguments, vocabulary);
            result = builtIn(function, invalid == InvalidValueTreatmentMethod.AS_MISSING);
            // A function that skips missing arguments takes its result type from the arguments that are present.
            if (function.onMissing() == BuiltIn.OnMissing.COMPUTE
                    && result.isNumber()
                    && arguments.stream()
                            .anyMatch(
                                    argument -> argument.type() != function.type() || argument.is(Typed.Trait.MIXED))) {
                if (arguments.stream().anyMatch(argument -> argument.type() == DataType.FLOAT)
                        && !call.requireFunction().matches("min|max")) {
                    throw new Unsupported("rounding that differs from row to row", call);
                }
                result = result.alsoOf(Set.of(Typed.Trait.MIXED));
            }
        }
        result = expressions.orElse(passedOn(vocabulary.cast(result, wanted)), call.getDefaultValue(), wanted, call);
        if (call.getMapMissingTo() == null) {
            return result;
        }
        Term present = Terms.guard(arguments.stream().map(Typed::term).toList(), Terms.constant(0));
        return result.with(unlessMissing(present, result));
    }

    private Typed builtIn(BuiltIn function, boolean undefinedIsMissing) {
        Term term = Terms.rowwise(function.arguments(), Shortcut.of(call.requireFunction(), function.type()), row -> {
            boolean anyMissing = false;
            for (double value : row) {
                if (Absent.isFailed(value)) {
                    return value;
                }
                anyMissing |= Double.isNaN(value);
            }
            if (anyMissing && function.onMissing() != BuiltIn.OnMissing.COMPUTE) {
                return function.onMissing() == BuiltIn.OnMissing.FAIL ? Absent.FAILED : Absent.MISSING;
            }
            double value = function.body().applyAsDouble(row);
            if (Double.isNaN(value)
                    && (Absent.isFailed(value)
                            || (anyMissing && Arrays.stream(row).allMatch(Double::isNaN)))) {
                return Absent.isFailed(value) ? value : Absent.MISSING;
            }
            return Double.isNaN(value) && undefinedIsMissing ? Absent.MISSING : Absent.checked(value);
        });
        return new Typed(term, function.type());
    }

    private Typed conditional() {
        if (operands.size() != 2 && operands.size() != 3) {
            throw new Unsupported("this number of arguments", call);
        }
        Term condition = expressions.compile(operands.get(0), DataType.BOOLEAN).term();
        Typed yes = passedOn(expressions.compile(operands.get(1), wanted));
        Typed no = operands.size() == 3
                ? passedOn(expressions.compile(operands.get(2), wanted))
                : yes.with(Terms.constant(Absent.MISSING));
        Typed shape = yes.alsoOf(no.traits());
        if (yes.type() != no.type()) {
            if (!yes.isNumber() || !no.isNumber()) {
                throw new Unsupported("branches of different types", call);
            }
            shape = new Typed(yes.term(), DataType.DOUBLE).alsoOf(Set.of(Typed.Trait.MIXED));
        }
        double onMissing = expressions.fallback(shape, call.getMapMissingTo(), wanted, call);
        Term ifFalse = operands.size() == 3 ? Terms.orElse(no.term(), onMissing) : no.term();
        Term chosen = Terms.choose(condition, List.of(ifFalse, Terms.orElse(yes.term(), onMissing)));
        Typed result = expressions.orElse(shape.with(chosen), call.getDefaultValue(), wanted, call);
        return result.with(
                call.getMapMissingTo() == null
                        ? Terms.guard(List.of(Terms.orElse(condition, Absent.FAILED)), result.term())
                        : unlessMissing(condition, result));
    }

    /** Returns the call's mapMissingTo value for rows where {@code present} is missing, and {@code result} for the other rows. */
    private Term unlessMissing(Term present, Typed result) {
        Term position = Terms.orElse(Terms.map(present, value -> 0), 1);
        double fallback = expressions.fallback(result, call.getMapMissingTo(), wanted, call);
        return Terms.choose(position, List.of(result.term(), Terms.constant(fallback)));
    }

    private Typed passedOn(Typed value) {
        if (value.is(Typed.Trait.TAINTED)) {
            throw new Unsupported("an invalid value as a function's result", call);
        }
        return value;
    }
}
