package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DefineFunction;
import org.dmg.pmml.DerivedField;
import org.jpmml.evaluator.EvaluationException;
import org.jpmml.evaluator.ExpressionUtil;
import org.jpmml.evaluator.FieldValue;
import org.jpmml.evaluator.FieldValueUtil;
import org.jpmml.evaluator.InputField;
import org.jpmml.evaluator.VirtualEvaluationContext;
import org.jspecify.annotations.Nullable;

/**
 * Delegates to JPMML one derived field that the compiler does not support, such as a text function, while the rest of
 * the model stays compiled.
 *
 * <p>The leaves are the kernel columns that the derived field reads. A compiled field can be a leaf if its numeric code
 * identifies its value. Otherwise, as for text that the model never mentions, JPMML evaluates that field too, from the
 * raw input if necessary.
 */
final class Delegation {
    /** Computes one field's value in the form that JPMML uses. */
    interface Operand {
        /** @param leaves the row's value for each column that the field reads, as {@link Leaf#read} returns it */
        @Nullable
        FieldValue value(@Nullable Object[] leaves);
    }

    /** A column that a field left to JPMML reads. {@code textInput} is the position of the input that holds its text, or -1 if it is only a number. */
    record Leaf(Term term, int textInput) {
        /** Returns the row's text, or else the raw bits of its number. The bits distinguish a failure from a missing value, which are both NaN. */
        @Nullable
        Object read(double number, @Nullable Object[][] texts, int row) {
            Object text = text(number, texts, row);
            return text != null ? text : (Object) Double.doubleToRawLongBits(number);
        }

        @Nullable
        Object text(double number, @Nullable Object[][] texts, int row) {
            return textInput < 0 || Double.isNaN(number) ? null : texts[textInput][row];
        }
    }

    private final Scope.Globals globals;
    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<List<Object>, Operand> nested = new HashMap<>();

    private Delegation(Scope.Globals globals) {
        this.globals = globals;
    }

    static Typed of(DerivedField field, Scope scope) {
        Delegation delegation = new Delegation(scope.globals);
        DataType type = Vocabulary.supported(field.requireDataType());
        Operand root = delegation.derived(field, scope);
        scope.globals.delegated().add(field.requireName());
        List<Term> columns = delegation.leaves.stream().map(Leaf::term).toList();
        Term term = Terms.applyBound(new DelegatedField(root, delegation.leaves, scope.globals), columns);
        Typed value = new Typed(term, type).as(field.getOpType());
        return type == DataType.STRING ? value.alsoOf(Set.of(Typed.Trait.OPEN)) : value;
    }

    Operand derived(DerivedField field, Scope scope) {
        Operand known = nested.get(List.of(field, scope));
        if (known == null) {
            Map<String, Operand> operands =
                    Maps.toMap(Usage.fieldsIn(field.requireExpression()), name -> scope.operand(name, this));
            known = values -> ExpressionUtil.evaluate(field, new Fields(operands, values, globals.functions()));
            nested.put(List.of(field, scope), known);
        }
        return known;
    }

    Operand compiled(Typed value) {
        int leaf = add(new Leaf(value.term(), -1));
        return values -> FieldValueUtil.create(value.opType(), value.type(), decode(value.type(), values[leaf]));
    }

    /** Returns an operand that reads a raw input of the top-level model, and lets JPMML apply the missing, invalid and outlier treatments. */
    Operand input(InputField field, int position) {
        DataType type = field.getDataType();
        int leaf = add(new Leaf(new Term.Input(position), type == DataType.STRING ? position : -1));
        return values -> field.prepare(decode(type, values[leaf]));
    }

    private int add(Leaf leaf) {
        leaves.add(leaf);
        return leaves.size() - 1;
    }

    private @Nullable Object decode(DataType type, @Nullable Object leaf) {
        if (!(leaf instanceof Long bits)) {
            return leaf;
        } else if (Absent.isFailed(Double.longBitsToDouble(bits))) {
            throw new EvaluationException("A field that it reads has failed");
        }
        return globals.vocabulary().decode(type, Double.longBitsToDouble(bits));
    }

    /** Evaluates a field only when the expression reads it, so that an error in a branch that is not taken does not reject the row. */
    private static final class Fields extends VirtualEvaluationContext {
        private final Map<String, Operand> operands;
        private final @Nullable Object[] leaves;
        private final Map<String, DefineFunction> functions;

        Fields(Map<String, Operand> operands, @Nullable Object[] leaves, Map<String, DefineFunction> functions) {
            this.operands = operands;
            this.leaves = leaves;
            this.functions = functions;
        }

        @Override
        public @Nullable FieldValue resolve(String name) {
            return declare(name, requireNonNull(operands.get(name)).value(leaves));
        }

        @Override
        protected @Nullable DefineFunction getDefineFunction(String name) {
            return functions.get(name);
        }
    }
}
