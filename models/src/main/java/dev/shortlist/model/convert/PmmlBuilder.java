package dev.shortlist.model.convert;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import jakarta.xml.bind.JAXBException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dmg.pmml.Array;
import org.dmg.pmml.ComplexArray;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Extension;
import org.dmg.pmml.Header;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.MiningSchema;
import org.dmg.pmml.OpType;
import org.dmg.pmml.PMML;
import org.dmg.pmml.SimplePredicate;
import org.dmg.pmml.SimpleSetPredicate;
import org.dmg.pmml.True;
import org.dmg.pmml.Value;
import org.dmg.pmml.VisitorAction;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.tree.LeafNode;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;
import org.jpmml.converter.ContinuousFeature;
import org.jpmml.converter.InvalidValueDecorator;
import org.jpmml.converter.Label;
import org.jpmml.converter.ModelEncoder;
import org.jpmml.converter.Schema;
import org.jpmml.model.ArrayUtil;
import org.jpmml.model.JAXBSerializer;
import org.jpmml.model.visitors.AbstractVisitor;

/**
 * Describes a model's features to one of JPMML's converters, and finishes the PMML that the converter makes.
 *
 * <p>The converters list every known category on one side or the other of a split. A row with an unknown code would then match neither
 * side, and the file would grow with splits times categories. So a converter is shown numeric splits only. A categorical split gets a
 * {@link #placeholder} as its threshold, which {@link #write} replaces with the tests "is in the set" and "is not in the set".
 */
final class PmmlBuilder {
    /** About the most nodes that fit in a PMML file of the largest allowed size. */
    private static final int MAX_NODES = 2_000_000;

    /** The most features that a file may declare. This is far above the limit on a model's inputs, because a feature that no tree uses is not an input. */
    private static final int MAX_FEATURES = 100_000;

    private final ModelEncoder encoder = new ModelEncoder();
    private final List<String> names;
    private final List<DataField> fields;
    private final List<String> notes = new ArrayList<>();
    private final List<int[]> placeholders = new ArrayList<>();
    private final Map<String, List<?>> categories = new HashMap<>();
    private final SortedSet<Integer> categorical = new TreeSet<>();
    private final Set<Integer> numeric = new HashSet<>();
    private long nodes;

    /** @param precision the type in which the library compares a number with a threshold */
    PmmlBuilder(List<String> names, DataType precision) {
        checkedFeatures(names.size());
        this.names = names;
        fields = names.stream()
                .map(name -> encoder.createDataField(name, OpType.CONTINUOUS, precision))
                .toList();
        if (names.stream().allMatch(name -> name.matches("(f|Column_)\\d+"))) {
            note("The file has no feature names, so its inputs are " + Names.list(names)
                    + ", in the order of the training columns." + " Map each to its column, as with --map "
                    + names.get(0) + "=age or the segment's map, or train on a data frame with named columns.");
        }
    }

    static int checkedFeatures(int count) {
        if (count > MAX_FEATURES) {
            throw ShortlistException.tooLarge(formatted(
                    "The model has %,d features, and the limit is %,d. Train it on fewer.", count, MAX_FEATURES));
        }
        return count;
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /**
     * Checks the size and shape of a tree. A node with two parents could make a small file convert to an endless one.
     *
     * @param children the left and the right child of every split; the root is number 0
     */
    void addTree(IntStream children) {
        int[] all = children.toArray();
        checkArgument(IntStream.of(all).filter(child -> child != 0).distinct().count() == all.length);
        nodes += all.length + 1;
        if (nodes > MAX_NODES) {
            throw ShortlistException.tooLarge(formatted(
                    "The model's trees have more than the limit of %,d nodes. Train fewer or smaller trees.",
                    MAX_NODES));
        }
    }

    void addNumericSplit(int feature) {
        numeric.add(feature);
    }

    /** Returns the threshold that stands for a split on these category codes. The set is on the side whose test includes the threshold: left (<=) in LightGBM, and right (>=) in XGBoost. */
    int placeholder(int feature, int[] codes) {
        categorical.add(feature);
        placeholders.add(codes);
        return placeholders.size() - 1;
    }

    /** @param values the feature's categories, as texts or numbers, in the order of their codes */
    void nameCategories(int feature, List<?> values) {
        categories.put(names.get(feature), values);
    }

    void treatZeroAsMissing(int feature) {
        fields.get(feature).addValues(new Value(0).setProperty(Value.Property.MISSING));
    }

    /** @param label declares the target, given its name and the converter's encoder */
    Schema schema(BiFunction<String, ModelEncoder, Label> label) {
        if (numeric.isEmpty() && categorical.isEmpty()) {
            throw ShortlistException.invalid(
                    "The model's trees have no splits, so every customer would get the same score. Train it on more rows.");
        }
        checkArgument(Collections.disjoint(numeric, categorical));
        return new Schema(
                encoder,
                label.apply("_target", encoder),
                fields.stream()
                        .map(field -> new ContinuousFeature(encoder, field))
                        .toList());
    }

    byte[] write(String library, MiningModel model) throws IOException {
        Map<String, DataField> declared =
                Maps.uniqueIndex(categorical.stream().map(fields::get).toList(), DataField::requireName);
        declared.values().forEach(this::declareCategorical);
        List<String> coded = declared.keySet().stream()
                .filter(name -> !categories.containsKey(name))
                .toList();
        if (!coded.isEmpty()) {
            note("The file does not name the categories of " + Names.list(coded)
                    + ", so each of those inputs takes the whole-number codes that it was trained on."
                    + " To use the names, train on pandas categories, with LightGBM or with XGBoost 3.1 or later.");
        }
        new AbstractVisitor() {
            @Override
            public VisitorAction visit(Node node) {
                if (node.getPredicate() instanceof SimplePredicate split
                        && declared.containsKey(split.requireField())) {
                    node.setPredicate(membership(split, requireNonNull(declared.get(split.requireField()))));
                }
                return VisitorAction.CONTINUE;
            }

            /** The converter folds trees without splits into a constant, which can leave a rare class with an empty sum of trees. */
            @Override
            public VisitorAction visit(Segmentation trees) {
                if (!trees.hasSegments()) {
                    trees.addSegments(new Segment(
                            True.INSTANCE,
                            new TreeModel(
                                    MiningFunction.REGRESSION, new MiningSchema(), new LeafNode(0, True.INSTANCE))));
                }
                return VisitorAction.CONTINUE;
            }
        }.applyTo(model);
        Header header = new Header();
        Stream.concat(Stream.of(library), notes.stream())
                .forEach(text -> header.addExtensions(
                        new Extension().setName(NativeFiles.RECORD).setValue(text)));
        PMML pmml = encoder.encodePMML(model).setHeader(header);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            new JAXBSerializer().serialize(pmml, out);
        } catch (JAXBException e) {
            throw new IOException(e);
        }
        return out.toByteArray();
    }

    private void declareCategorical(DataField field) {
        List<?> values = categories.get(field.requireName());
        field.setOpType(OpType.CATEGORICAL);
        if (values == null) {
            field.setDataType(DataType.INTEGER);
            return;
        }
        boolean exactNumbers = values.stream()
                .allMatch(value -> value instanceof Number number && Math.abs(number.doubleValue()) < 0x1p53);
        field.setDataType(exactNumbers ? DataType.DOUBLE : DataType.STRING);
        values.forEach(value -> field.addValues(new Value(value.toString())));
        // pandas turns a value that is not one of the training categories into a missing value.
        encoder.addDecorator(field, new InvalidValueDecorator(InvalidValueTreatmentMethod.AS_MISSING, null));
    }

    private SimpleSetPredicate membership(SimplePredicate split, DataField field) {
        List<?> values = categories.get(field.requireName());
        List<String> members = IntStream.of(placeholders.get(((Number) split.requireValue()).intValue()))
                .mapToObj(code -> values == null
                        ? Integer.toString(code)
                        : values.get(code).toString())
                .toList();
        Array.Type type = field.requireDataType() == DataType.STRING
                ? Array.Type.STRING
                : values == null ? Array.Type.INT : Array.Type.REAL;
        if (!List.copyOf(ArrayUtil.parse(type, ArrayUtil.format(type, members))).equals(members)) {
            throw NativeFiles.unfaithful(
                    "has a category of " + Names.quote(field.requireName()) + " that PMML cannot spell",
                    "Remove the backslashes from its categories, and train again.");
        }
        return new SimpleSetPredicate(
                field.requireName(),
                split.requireOperator().value().endsWith("OrEqual")
                        ? SimpleSetPredicate.BooleanOperator.IS_IN
                        : SimpleSetPredicate.BooleanOperator.IS_NOT_IN,
                new ComplexArray().setType(type).setValue(members));
    }
}
