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
 * Has JPMML work out one derived field that the compiler does not know, such as a text function, while the rest of the model
 * stays compiled.
 *
 * <p>Its leaves are what it needs of the kernel. A compiled field is one if its code tells its whole value. Where it does not,
 * as for a text that the model never mentions, JPMML works out that field too, down to the input itself.
 */
final class Delegation {
    /** One field, as JPMML holds it. */
    interface Operand {
        /** @param leaves each as {@link Leaf#read} gives it */
        @Nullable
        FieldValue value(@Nullable Object[] leaves);
    }

    /** @param textInput the input whose text it is; negative if its number is all there is */
    record Leaf(Term term, int textInput) {
        /** The text, or else the bits of the number, which tell a failure from a missing value. */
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
        Typed value = new Typed(
                        Terms.applyBound(
                                new DelegatedField(root, delegation.leaves, scope.globals),
                                delegation.leaves.stream().map(Leaf::term).toList()),
                        type)
                .as(field.getOpType());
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

    /** An input of the whole model, before it is treated. */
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

    /** Works out a field only when the expression reads it, so that an error in a branch not taken does not count. */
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
