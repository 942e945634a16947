package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.shortlist.Names;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.pmml.Document;
import dev.shortlist.model.pmml.Literals;
import dev.shortlist.model.pmml.ModelParts;
import dev.shortlist.model.pmml.Usage;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DefineFunction;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.Field;
import org.dmg.pmml.LocalTransformations;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.OpType;
import org.dmg.pmml.PMML;
import org.dmg.pmml.TransformationDictionary;
import org.jpmml.evaluator.InputField;
import org.jspecify.annotations.Nullable;

/** The fields that are visible to one model in a PMML file. Each field is compiled once, when it is first read. */
final class Scope {
    /**
     * What all the scopes of a file share.
     *
     * @param delegated the names of the fields that are left to JPMML
     */
    record Globals(
            Map<String, DataField> dataFields,
            Map<String, DerivedField> derivedFields,
            Map<String, DefineFunction> functions,
            List<String> inputs,
            Map<String, InputField> inputFields,
            Vocabulary vocabulary,
            Set<String> delegated) {
        static Globals of(Document document, List<String> inputs) {
            PMML pmml = document.pmml();
            TransformationDictionary dictionary =
                    requireNonNullElse(pmml.getTransformationDictionary(), new TransformationDictionary());
            return new Globals(
                    byName(pmml.requireDataDictionary().getDataFields()),
                    byName(dictionary.hasDerivedFields() ? dictionary.getDerivedFields() : List.of()),
                    dictionary.hasDefineFunctions()
                            ? Maps.uniqueIndex(dictionary.getDefineFunctions(), DefineFunction::requireName)
                            : Map.of(),
                    inputs,
                    Maps.uniqueIndex(document.evaluator().getInputFields(), InputField::getName),
                    new Vocabulary(),
                    new LinkedHashSet<>());
        }
    }

    private record Output(Field<?> field, Supplier<Typed> value) {}

    final Globals globals;
    final Vocabulary vocabulary;
    final Precision precision;
    private final Model model;
    private final @Nullable Scope parent;
    private final Map<String, MiningField> miningFields = new HashMap<>();
    private final Map<String, DerivedField> localFields;
    private final Map<String, Output> outputs = new HashMap<>();
    private final Map<String, Typed> compiled = new HashMap<>();

    Scope(Globals globals, Model model, @Nullable Scope parent) {
        this.globals = globals;
        this.vocabulary = globals.vocabulary;
        this.model = model;
        this.parent = parent;
        precision = model.getMathContext() == org.dmg.pmml.MathContext.FLOAT ? Precision.FLOAT : Precision.DOUBLE;
        model.requireMiningSchema().getMiningFields().forEach(field -> miningFields.put(field.requireName(), field));
        LocalTransformations local = model.getLocalTransformations();
        localFields = byName(local != null && local.hasDerivedFields() ? local.getDerivedFields() : List.of());
    }

    Scope inner(Model innerModel) {
        return new Scope(globals, innerModel, this);
    }

    Typed field(String name) {
        Output output = outputs.get(name);
        if (output != null) {
            return output.value.get();
        }
        Typed known = compiled.get(name);
        if (known == null) {
            known = compile(name);
            compiled.put(name, known);
        }
        return known;
    }

    Term number(String name) {
        return vocabulary.number(field(name));
    }

    @Nullable
    DerivedField derivedField(String name) {
        return localFields.getOrDefault(name, globals.derivedFields.get(name));
    }

    Expressions expressions() {
        return new Expressions(globals, this::field);
    }

    /** Makes an output field visible to later expressions and segments. The field is compiled only if something reads it. */
    void declare(Field<?> field, Supplier<Typed> value) {
        outputs.put(field.requireName(), new Output(field, Suppliers.memoize(value::get)));
    }

    /** The data field that the model predicts, if it names one. */
    @Nullable
    DataField target() {
        List<String> names = miningFields.values().stream()
                .filter(ModelParts::isTarget)
                .map(MiningField::requireName)
                .toList();
        if (names.size() > 1) {
            throw new Unsupported("several targets", model);
        }
        return names.isEmpty() ? null : globals.dataFields.get(names.get(0));
    }

    boolean isClustering() {
        return model.requireMiningFunction() == MiningFunction.CLUSTERING;
    }

    DataType targetType() {
        DataField target = target();
        boolean regression = model.requireMiningFunction() == MiningFunction.REGRESSION;
        // A boosted classifier's regression trees may name its text target. A double survives conversion to text.
        if (target != null
                && !(regression && target.requireDataType() == DataType.STRING && precision == Precision.DOUBLE)) {
            return Vocabulary.supported(target.requireDataType());
        }
        if (regression) {
            return precision == Precision.FLOAT ? DataType.FLOAT : DataType.DOUBLE;
        }
        return parent != null && parent.model.requireMiningFunction() == MiningFunction.CLASSIFICATION
                ? parent.targetType()
                : DataType.STRING;
    }

    /** Returns the numeric code of a class label, read in the target's data type. */
    double label(Object literal) {
        return vocabulary.require(targetType(), literal);
    }

    private Typed compile(String name) {
        MiningField mining = miningFields.get(name);
        if (mining == null) {
            DerivedField derived = derivedField(name);
            if (derived == null) {
                throw new Unsupported("the field " + Names.quote(name) + ", which is not visible here", model);
            }
            return inherits(name) ? requireNonNull(parent).field(name) : derive(derived);
        }
        Field<?> field = globals.dataFields.containsKey(name)
                ? globals.dataFields.get(name)
                : parent == null ? null : parent.declaration(name);
        if (field == null || (parent == null && !globals.inputs.contains(name))) {
            throw new Unsupported("the field " + Names.quote(name) + ", which is not an input", model);
        }
        if (parent != null) {
            Typed value = parent.field(name);
            return Treatments.isPlain(field, mining) ? value : Treatments.apply(value, field, mining, vocabulary);
        }
        Typed raw =
                new Typed(new Term.Input(globals.inputs.indexOf(name)), Vocabulary.supported(field.requireDataType()));
        return Treatments.apply(
                raw.type() == DataType.STRING ? raw.alsoOf(Set.of(Typed.Trait.OPEN)) : raw, field, mining, vocabulary);
    }

    /** Compiles a derived field, or delegates it to JPMML if the compiler does not support its expression. */
    Typed derive(DerivedField field) {
        // Compile the operands outside the try. Otherwise a chain of derived fields that ends in an unsupported field
        // would be tried twice at each link, which takes exponential time.
        Usage.fieldsIn(field.requireExpression()).forEach(this::field);
        try {
            return expressions().typed(field, field.requireExpression());
        } catch (Unsupported e) {
            if (field.getDataType() == null) {
                throw e;
            }
            return Delegation.of(field, this);
        }
    }

    /** Returns the named field as an operand of an expression that is left to JPMML, with the value that JPMML would give it in this scope. */
    Delegation.Operand operand(String name, Delegation delegation) {
        Typed value = field(name);
        // Ordinal text cannot be passed as a code alone, because JPMML also needs its ordered list of values.
        if (value.traits().isEmpty() && !(value.opType() == OpType.ORDINAL && value.type() == DataType.STRING)) {
            return delegation.compiled(value);
        }
        MiningField mining = miningFields.get(name);
        if (!outputs.containsKey(name)) {
            if (mining == null && !inherits(name)) {
                return delegation.derived(requireNonNull(derivedField(name)), this);
            } else if (parent == null) {
                return delegation.input(requireNonNull(globals.inputFields.get(name)), globals.inputs.indexOf(name));
            } else if (mining == null || !Literals.changesValues(mining)) {
                return parent.operand(name, delegation);
            }
        }
        throw new Unsupported("a function of " + Names.quote(name) + " as a segment or an output gives it", model);
    }

    private boolean inherits(String derived) {
        return parent != null
                && !localFields.containsKey(derived)
                && miningFields.values().stream().allMatch(this::takesDataPlainly);
    }

    private boolean takesDataPlainly(MiningField mining) {
        DataField field = globals.dataFields.get(mining.requireName());
        return field == null
                || mining.getUsageType() != MiningField.UsageType.ACTIVE
                || Treatments.isPlain(field, mining);
    }

    private @Nullable Field<?> declaration(String name) {
        Output output = outputs.get(name);
        Field<?> field = output != null ? output.field : localFields.get(name);
        return field != null || parent == null ? field : parent.declaration(name);
    }

    private static <F extends Field<F>> Map<String, F> byName(List<F> fields) {
        Map<String, F> map = new HashMap<>();
        fields.forEach(field -> map.put(field.requireName(), field));
        return map;
    }
}
