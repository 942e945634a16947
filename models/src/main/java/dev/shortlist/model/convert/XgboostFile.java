package dev.shortlist.model.convert;

import static dev.shortlist.Texts.formatted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.jpmml.xgboost.UBJSONUtil.toFloatArray;
import static org.jpmml.xgboost.UBJSONUtil.toIntArray;
import static org.jpmml.xgboost.UBJSONUtil.toStringArray;

import com.devsmart.ubjson.GsonUtil;
import com.devsmart.ubjson.UBArray;
import com.devsmart.ubjson.UBObject;
import com.devsmart.ubjson.UBReader;
import com.devsmart.ubjson.UBValue;
import com.devsmart.ubjson.UBValueFactory;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Floats;
import com.google.common.primitives.Ints;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dmg.pmml.DataType;
import org.jpmml.converter.Schema;
import org.jpmml.xgboost.Learner;

/** A file of XGBoost's {@code save_model}. The parsed file is first rewritten wherever JPMML's converter would differ from XGBoost. */
final class XgboostFile {
    /** Objectives that the converter lacks, each with a known objective that predicts by the same formula. */
    private static final Map<String, String> PREDICTS_LIKE = Map.of(
            "binary:logitraw",
            "reg:squarederror",
            "reg:quantileerror",
            "reg:squarederror",
            "survival:cox",
            "count:poisson");

    private final UBObject root;
    private final UBObject learner;
    private final UBObject booster;
    private final UBObject model;
    private final int[] version;
    private final PmmlBuilder pmml;

    private XgboostFile(UBValue file) {
        root = file.asObject();
        learner = at(root, "learner").asObject();
        booster = at(learner, "gradient_booster").asObject();
        if (at(booster, "name").asString().equals("gblinear")) {
            throw NativeFiles.unfaithful(
                    "uses the booster gblinear", "Train it with trees, or export a linear model as PMML.");
        }
        model = at(booster.getOrDefault("gbtree", booster), "model").asObject();
        version = toIntArray(at(root, "version"));
        pmml = new PmmlBuilder(featureNames(), DataType.FLOAT);
    }

    static XgboostFile ofJson(byte[] file) {
        return new XgboostFile(GsonUtil.toUBValue(
                JsonParser.parseReader(new InputStreamReader(new ByteArrayInputStream(file), UTF_8))));
    }

    static XgboostFile ofUbjson(byte[] file) throws IOException {
        try (UBReader reader = new UBReader(new ByteArrayInputStream(file))) {
            return new XgboostFile(reader.read());
        } catch (OutOfMemoryError e) {
            // The reader allocates each array at the length that the file claims.
            throw new IOException(e);
        }
    }

    byte[] toPmml() throws IOException {
        UBObject objective = at(learner, "objective").asObject();
        String name = at(objective, "name").asString();
        objective.put("name", UBValueFactory.createString(PREDICTS_LIKE.getOrDefault(name, name)));
        keepOnly(treesToUse());
        nameCategories();
        Learner converter = new Learner();
        converter.loadUBJSON(root);
        Schema schema = pmml.schema((target, encoder) -> converter.obj().encodeLabel(target, null, encoder));
        return pmml.write("XGBoost " + Ints.join(".", version), converter.encodeModel((Integer) null, schema));
    }

    /** Returns the features' names. XGBoost calls unnamed features f0, f1 and so on. */
    private List<String> featureNames() {
        if (learner.containsKey("feature_names")
                && at(learner, "feature_names").asArray().size() > 0) {
            return List.of(toStringArray(at(learner, "feature_names")));
        }
        int count = at(learner, "learner_model_param", "num_feature").asInt();
        return IntStream.range(0, PmmlBuilder.checkedFeatures(count))
                .mapToObj(feature -> "f" + feature)
                .toList();
    }

    /** Returns the positions of the trees up to the best iteration, with the classes taking turns, which is the order that the converter assumes. */
    private int[] treesToUse() {
        UBObject shape = at(learner, "learner_model_param").asObject();
        if (number(shape, "num_target", 1) > 1) {
            throw NativeFiles.unfaithful("predicts several targets at once", "Train one model for each target.");
        }
        int classes = Math.max(1, number(shape, "num_class", 0));
        int[] classOfTree = toIntArray(at(model, "tree_info"));
        int perIteration = classes * number(at(model, "gbtree_model_param").asObject(), "num_parallel_tree", 1);
        int best = number(at(learner, "attributes").asObject(), "best_iteration", classOfTree.length);
        int used = (int) Math.min(classOfTree.length, (best + 1L) * perIteration);
        if (used < classOfTree.length) {
            pmml.note(formatted(
                    "Training stopped early, so the model uses the first %,d of its %,d trees, up to its best iteration (%d, counted from 0)."
                            + " To use them all, call booster.set_attr(best_iteration=None) before saving.",
                    used, classOfTree.length, best));
        }
        int[] seen = new int[classes];
        int[] order = new int[used];
        for (int tree = 0; tree < used; tree++) {
            if (number(at(at(model, "trees").asArray().get(tree), "tree_param").asObject(), "size_leaf_vector", 1)
                    > 1) {
                throw NativeFiles.unfaithful(
                        "has trees with several values in a leaf",
                        "Train it with multi_strategy=\"one_output_per_tree\".");
            }
            order[seen[classOfTree[tree]]++ * classes + classOfTree[tree]] = tree;
        }
        return order;
    }

    /** Replaces the booster with a booster that has only these trees. The trees of a DART model have weights, which XGBoost's versions save in different places. */
    private void keepOnly(int[] used) {
        UBArray trees = at(model, "trees").asArray();
        model.put(
                "trees",
                UBValueFactory.createArray(IntStream.of(used)
                        .mapToObj(tree -> withNumericSplits(trees.get(tree).asObject()))
                        .toArray(UBValue[]::new)));
        at(model, "gbtree_model_param").asObject().put("num_trees", UBValueFactory.createInt(used.length));
        UBValue saved = booster.getOrDefault("weight_drop", model.get("weight_drop"));
        if (saved != null && saved.asArray().size() > 0) {
            float[] weights = toFloatArray(saved);
            booster.put("name", UBValueFactory.createString("dart"));
            booster.put("gbtree", UBValueFactory.createObject(Map.of("model", model)));
            booster.put(
                    "weight_drop",
                    UBValueFactory.createArray(Floats.toArray(
                            IntStream.of(used).mapToObj(tree -> weights[tree]).toList())));
        }
    }

    private UBObject withNumericSplits(UBObject tree) {
        int[] left = toIntArray(at(tree, "left_children"));
        int[] right = toIntArray(at(tree, "right_children"));
        int[] features = toIntArray(at(tree, "split_indices"));
        float[] thresholds = toFloatArray(at(tree, "split_conditions"));
        int[] nodes = optionalInts(tree, "categories_nodes");
        int[] starts = optionalInts(tree, "categories_segments");
        int[] sizes = optionalInts(tree, "categories_sizes");
        int[] codes = optionalInts(tree, "categories");
        pmml.addTree(IntStream.range(0, left.length)
                .filter(node -> left[node] >= 0)
                .flatMap(node -> IntStream.of(left[node], right[node])));
        for (int node = 0; node < left.length; node++) {
            int set = Arrays.binarySearch(nodes, node);
            if (left[node] >= 0 && set >= 0) {
                thresholds[node] = pmml.placeholder(
                        features[node], Arrays.copyOfRange(codes, starts[set], starts[set] + sizes[set]));
            } else if (left[node] >= 0) {
                pmml.addNumericSplit(features[node]);
            }
        }
        tree.put("split_conditions", UBValueFactory.createArray(thresholds));
        tree.put("split_type", UBValueFactory.createArray(new int[left.length]));
        return tree;
    }

    /** Reads the categories that XGBoost has saved since version 3.1: for each feature, either numbers, or UTF-8 bytes and their offsets. */
    private void nameCategories() {
        if (!model.containsKey("cats")) {
            return;
        }
        UBArray features = at(model, "cats", "enc").asArray();
        for (int feature = 0; feature < features.size(); feature++) {
            UBObject saved = features.get(feature).asObject();
            UBArray values = at(saved, "values").asArray();
            List<Long> numbers = IntStream.range(0, values.size())
                    .mapToObj(i -> values.get(i).asLong())
                    .toList();
            int[] offsets = optionalInts(saved, "offsets");
            if (offsets.length > 0) {
                pmml.nameCategories(feature, texts(Bytes.toArray(numbers), offsets));
            } else if (!numbers.isEmpty()) {
                pmml.nameCategories(feature, numbers);
            }
        }
    }

    private List<String> texts(byte[] utf8, int[] offsets) {
        // Before version 3.4, XGBoost counted the characters of a pandas category where it meant the bytes, and cut the
        // names in the wrong places.
        if (Arrays.compare(version, new int[] {3, 4}) < 0
                && Bytes.asList(utf8).stream().anyMatch(each -> each < 0)) {
            throw NativeFiles.unfaithful(
                    "has categories with accented or non-Latin letters, which XGBoost garbles before version 3.4",
                    "Train it with XGBoost 3.4 or later.");
        }
        return IntStream.range(1, offsets.length)
                .mapToObj(i -> new String(utf8, offsets[i - 1], offsets[i] - offsets[i - 1], UTF_8))
                .toList();
    }

    private static UBValue at(UBValue object, String... path) {
        UBValue found = object;
        for (String key : path) {
            found = requireNonNull(found.asObject().get(key), key);
        }
        return found;
    }

    private static int number(UBObject object, String key, int ifAbsent) {
        return object.containsKey(key) ? at(object, key).asInt() : ifAbsent;
    }

    private static int[] optionalInts(UBObject object, String key) {
        return object.containsKey(key) ? toIntArray(at(object, key)) : new int[0];
    }
}
