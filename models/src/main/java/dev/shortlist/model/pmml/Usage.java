package dev.shortlist.model.pmml;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.DefineFunction;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.Expression;
import org.dmg.pmml.Extension;
import org.dmg.pmml.Field;
import org.dmg.pmml.FieldColumnPair;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.HasFieldReference;
import org.dmg.pmml.LocalTransformations;
import org.dmg.pmml.MapValues;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MiningSchema;
import org.dmg.pmml.Model;
import org.dmg.pmml.ModelExplanation;
import org.dmg.pmml.ModelStats;
import org.dmg.pmml.ModelVerification;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.PMMLObject;
import org.dmg.pmml.Partition;
import org.dmg.pmml.VisitorAction;
import org.dmg.pmml.general_regression.BaseCumHazardTables;
import org.dmg.pmml.general_regression.BaselineStratum;
import org.dmg.pmml.general_regression.GeneralRegressionModel;
import org.dmg.pmml.neural_network.NeuralInputs;
import org.dmg.pmml.neural_network.NeuralOutputs;
import org.dmg.pmml.tree.Node;
import org.jpmml.model.visitors.AbstractVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a model really reads: the elements that can be reached from the model, following derived fields and
 * functions by name. Scopes are ignored, so the result may include unused elements, but never omits a used one.
 */
public final class Usage {
    private static final Pattern COMPARISON = Pattern.compile("equal|notEqual|(less|greater).*|is(Not)?In");

    private final ListMultimap<String, Field<?>> declared = ArrayListMultimap.create();
    private final Map<String, DefineFunction> functions = new HashMap<>();
    private final ListMultimap<String, PMMLObject> readers = LinkedListMultimap.create();
    private final ListMultimap<String, MiningField> miningFields = ArrayListMultimap.create();
    private final SetMultimap<String, Object> compared = LinkedHashMultimap.create();
    private final List<Apply> calls = new ArrayList<>();
    private final SetMultimap<String, String> copies = LinkedHashMultimap.create();
    private final ListMultimap<PMMLObject, PMMLObject> dependencies =
            Multimaps.newListMultimap(new IdentityHashMap<>(), ArrayList::new);

    public Usage(PmmlFile file) {
        new Declarations().applyTo(file.pmml());
        Set<PMMLObject> reached = Sets.newIdentityHashSet();
        Deque<PMMLObject> waiting = new ArrayDeque<>(List.of(file.model()));
        while (!waiting.isEmpty()) {
            PMMLObject root = waiting.remove();
            if (reached.add(root)) {
                new Reads(root).applyTo(root);
                waiting.addAll(dependencies.get(root));
            }
        }
    }

    /** The fields that an expression names. */
    public static Set<String> fieldsIn(Expression expression) {
        Set<String> names = new LinkedHashSet<>();
        new AbstractVisitor() {
            @Override
            public VisitorAction visit(PMMLObject element) {
                if (element instanceof HasFieldReference<?> reference) {
                    names.add(reference.requireField());
                }
                return VisitorAction.CONTINUE;
            }
        }.applyTo(expression);
        return names;
    }

    /** Returns the names of the output fields of a model and of all the models inside it. */
    static Stream<String> outputNames(Model model) {
        return Stream.concat(
                ModelParts.outputsOf(model).stream().map(OutputField::getName),
                ModelParts.membersOf(model).stream().flatMap(Usage::outputNames));
    }

    /** Returns the elements that read each field, keyed by field name. */
    ListMultimap<String, PMMLObject> readers() {
        return readers;
    }

    /** Returns the values that the model compares with the named field, or with any derived field that is a cast of that field. */
    Set<Object> mentions(String name) {
        List<String> names = new ArrayList<>(List.of(name));
        for (int i = 0; i < names.size(); i++) {
            copies.get(names.get(i)).stream()
                    .filter(copy -> !names.contains(copy))
                    .forEach(names::add);
        }
        Set<Object> values = new LinkedHashSet<>();
        names.forEach(copy -> values.addAll(compared.get(copy)));
        return values;
    }

    List<Field<?>> declarations(String name) {
        return declared.get(name);
    }

    List<MiningField> miningFields(String name) {
        return miningFields.get(name);
    }

    List<Apply> calls() {
        return calls;
    }

    /** Returns the file's DefineFunction of this name, or empty if there is none. */
    Optional<DefineFunction> function(String name) {
        return Optional.ofNullable(functions.get(name));
    }

    /** Maps the model, and each derived field and function that it reaches, to the derived fields and functions that each uses directly. */
    ListMultimap<PMMLObject, PMMLObject> dependencies() {
        return dependencies;
    }

    private final class Declarations extends AbstractVisitor {
        @Override
        public VisitorAction visit(Node node) {
            return VisitorAction.SKIP;
        }

        @Override
        public VisitorAction visit(NeuralInputs inputs) {
            return VisitorAction.SKIP;
        }

        @Override
        public VisitorAction visit(NeuralOutputs outputs) {
            return VisitorAction.SKIP;
        }

        @Override
        public VisitorAction visit(Field<?> field) {
            if (field.getName() != null) {
                declared.put(field.getName(), field);
                if (field instanceof DerivedField derived && derived.getExpression() instanceof FieldRef original) {
                    copies.put(original.requireField(), field.getName());
                }
            }
            return VisitorAction.CONTINUE;
        }

        @Override
        public VisitorAction visit(DefineFunction function) {
            functions.put(function.requireName(), function);
            return VisitorAction.CONTINUE;
        }

        @Override
        public VisitorAction visit(MiningField field) {
            miningFields.put(field.requireName(), field);
            return VisitorAction.SKIP;
        }
    }

    private final class Reads extends AbstractVisitor {
        private final PMMLObject root;
        private final Set<String> names = new HashSet<>();

        Reads(PMMLObject root) {
            this.root = root;
        }

        @Override
        public VisitorAction visit(PMMLObject element) {
            if (element instanceof LocalTransformations
                    || element instanceof MiningSchema
                    || element instanceof ModelStats
                    || element instanceof ModelVerification
                    || element instanceof ModelExplanation
                    || element instanceof NeuralOutputs
                    || element instanceof Extension
                    || element instanceof Partition) {
                return VisitorAction.SKIP;
            }
            if (element instanceof HasFieldReference<?> reference) {
                read(reference.getField(), element);
                compared.putAll(reference.getField(), Literals.comparedWith(element));
                if (element instanceof FieldRef
                        && !getParents().isEmpty()
                        && getParents().element() instanceof Apply call
                        && COMPARISON.matcher(call.requireFunction()).matches()) {
                    compared.putAll(reference.getField(), Literals.comparedWith(call));
                } else if (element instanceof FieldColumnPair pair
                        && getParents().element() instanceof MapValues mapping) {
                    Literals.rows(mapping).stream()
                            .map(row -> row.get(pair.requireColumn()))
                            .filter(Objects::nonNull)
                            .forEach(key -> compared.put(pair.requireField(), key));
                }
            } else if (element instanceof GeneralRegressionModel model) {
                Stream.of(
                                model.getOffsetVariable(),
                                model.getTrialsVariable(),
                                model.getEndTimeVariable(),
                                model.getBaselineStrataVariable())
                        .forEach(name -> read(name, element));
                BaseCumHazardTables hazards = model.getBaseCumHazardTables();
                if (hazards != null && hazards.hasBaselineStrata()) {
                    for (BaselineStratum stratum : hazards.getBaselineStrata()) {
                        compared.put(model.getBaselineStrataVariable(), stratum.requireValue());
                        compared.put(model.getEndTimeVariable(), stratum.requireMaxTime());
                    }
                }
            } else if (element instanceof Apply apply) {
                calls.add(apply);
                DefineFunction function = functions.get(apply.requireFunction());
                if (function != null) {
                    dependencies.put(root, function);
                }
            }
            return VisitorAction.CONTINUE;
        }

        private void read(@Nullable String name, PMMLObject reader) {
            if (name == null) {
                return;
            }
            boolean parameter = root instanceof DefineFunction function
                    && function.hasParameterFields()
                    && function.getParameterFields().stream().anyMatch(field -> name.equals(field.getName()));
            if (!parameter) {
                readers.put(name, reader);
                if (names.add(name)) {
                    declared.get(name).stream()
                            .filter(DerivedField.class::isInstance)
                            .forEach(derived -> dependencies.put(root, derived));
                }
            }
        }
    }
}
