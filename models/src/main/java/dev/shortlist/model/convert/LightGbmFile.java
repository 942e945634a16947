package dev.shortlist.model.convert;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.shortlist.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.OpType;
import org.jpmml.converter.CategoricalLabel;
import org.jpmml.converter.Schema;
import org.jpmml.lightgbm.GBDT;
import org.jpmml.lightgbm.LightGBMUtil;
import org.jpmml.lightgbm.PandasUtil;
import org.jpmml.lightgbm.Section;

/** A file of LightGBM's {@code save_model}. The parsed file is first rewritten wherever JPMML's converter would differ from LightGBM. */
final class LightGbmFile {
    /** Flags in a LightGBM split's {@code decision_type}. The two bits above these flags say which values count as missing. */
    private static final int CATEGORICAL = 1;

    private static final int DEFAULT_LEFT = 2;
    private static final int NOTHING_IS_MISSING = 0;
    private static final int ZERO_IS_MISSING = 1;

    /** Objectives that the converter lacks, and that predict the plain sum of the trees. */
    private static final Set<String> PLAIN_SUMS = Set.of("mape", "rank_xendcg", "custom");

    private final List<Section> sections = new ArrayList<>();
    private final Section header;
    private final PmmlBuilder pmml;
    private final Set<Integer> zeroIsMissing = new HashSet<>();
    private final Set<Integer> onlyNaNIsMissing = new HashSet<>();

    LightGbmFile(String text) {
        for (String paragraph :
                Splitter.onPattern("(\r?\n){2,}").omitEmptyStrings().split(text.substring(text.indexOf("tree")))) {
            Section section = new Section();
            paragraph.lines().forEach(section::put);
            sections.add(section);
        }
        checkArgument(sections.stream().anyMatch(section -> section.checkId("end of trees")));
        header = sections.get(0);
        pmml = new PmmlBuilder(List.of(header.getStringArray("feature_names", -1)), DataType.DOUBLE);
    }

    byte[] toPmml() throws IOException {
        List<Section> trees =
                sections.stream().filter(section -> section.containsKey("Tree")).toList();
        trees.forEach(this::rewriteSplits);
        if (!Collections.disjoint(zeroIsMissing, onlyNaNIsMissing)) {
            throw NativeFiles.unfaithful(
                    "was trained partly with zero_as_missing, and partly without",
                    "Train all its trees with one setting.");
        }
        zeroIsMissing.forEach(pmml::treatZeroAsMissing);
        nameCategories();
        header.put("objective", objectiveForConverter());
        GBDT converter = new GBDT();
        converter.load(Lists.asList(header, trees.toArray(Section[]::new)));
        int classes = header.getInt("num_class");
        checkArgument(trees.size() % classes == 0);
        Schema schema = pmml.schema((target, encoder) -> classes == 1
                ? converter.getObjectiveFunction().encodeLabel(target, null, encoder)
                : new CategoricalLabel(encoder.createDataField(
                        target,
                        OpType.CATEGORICAL,
                        DataType.INTEGER,
                        IntStream.range(0, classes).boxed().toList())));
        return pmml.write("LightGBM", converter.encodeModel((Integer) null, schema));
    }

    private String objectiveForConverter() {
        String objective = header.getOrDefault("objective", "custom");
        List<String> words = Splitter.on(' ').splitToList(objective);
        if (words.contains("sqrt")) {
            throw NativeFiles.unfaithful("was trained with reg_sqrt", "Train it without.");
        } else if (words.get(0).equals("multiclass")) {
            // The converter refuses two classes here, and takes their real number from the schema.
            return "multiclass num_class:3";
        } else if (header.getInt("num_class") > 1) {
            throw NativeFiles.unfaithful(
                    "has several classes and the objective " + Names.quote(words.get(0)),
                    "Train it with the objective multiclass.");
        }
        return PLAIN_SUMS.contains(words.get(0)) ? "regression" : objective;
    }

    private void rewriteSplits(Section tree) {
        if ("1".equals(tree.get("is_linear", false))) {
            throw NativeFiles.unfaithful("was trained with linear_tree", "Train it without.");
        }
        int splits = tree.getInt("num_leaves") - 1;
        if (splits == 0) {
            return;
        }
        pmml.addTree(IntStream.of(
                Ints.concat(tree.getIntArray("left_child", splits), tree.getIntArray("right_child", splits))));
        int[] features = tree.getIntArray("split_feature", splits);
        int[] decisions = tree.getIntArray("decision_type", splits);
        double[] thresholds = tree.getDoubleArray("threshold", splits);
        boolean hasSets = tree.getInt("num_cat") > 0;
        int[] starts = hasSets ? tree.getIntArray("cat_boundaries", -1) : new int[0];
        long[] words = hasSets ? tree.getUnsignedIntArray("cat_threshold", -1) : new long[0];
        for (int split = 0; split < splits; split++) {
            if ((decisions[split] & CATEGORICAL) != 0) {
                int set = (int) thresholds[split];
                thresholds[split] = pmml.placeholder(features[split], codesIn(words, starts[set], starts[set + 1]));
                // A missing category goes right, like a category that is not in the set.
                decisions[split] = 0;
                continue;
            }
            pmml.addNumericSplit(features[split]);
            int missing = decisions[split] >> 2;
            if (missing == NOTHING_IS_MISSING) {
                // Training saw no missing value in this feature, so LightGBM scores a missing value as 0.
                decisions[split] = thresholds[split] >= 0 ? DEFAULT_LEFT : 0;
            } else {
                (missing == ZERO_IS_MISSING ? zeroIsMissing : onlyNaNIsMissing).add(features[split]);
            }
        }
        tree.put("decision_type", Ints.join(" ", decisions));
        tree.put("threshold", Doubles.join(" ", thresholds));
    }

    /** Returns the category codes in a bit set, which is saved as 32-bit words. */
    private static int[] codesIn(long[] words, int from, int to) {
        return IntStream.range(0, Integer.SIZE * (to - from))
                .filter(code -> (words[from + code / Integer.SIZE] >> (code % Integer.SIZE) & 1) != 0)
                .toArray();
    }

    /** Pairs the categorical features with the categories of pandas, which the file lists in order, but without their columns' names. */
    private void nameCategories() {
        List<List<?>> lists = sections.stream()
                .map(Section::id)
                .filter(line -> line.startsWith(PandasUtil.PREFIX_PANDAS_CATEGORICAL))
                .findFirst()
                .map(PandasUtil::parsePandasCategorical)
                .orElse(List.of());
        if (lists.isEmpty()) {
            return;
        }
        String[] seen = header.getStringArray("feature_infos", -1);
        // A feature with a single value is saved as "none", and only the parameters say whether it was categorical.
        List<String> declared = sections.stream()
                .filter(section -> section.checkId("parameters:"))
                .flatMap(section ->
                        Splitter.on(',').trimResults().splitToStream(section.getOrDefault("categorical_feature", "")))
                .toList();
        int[] features = IntStream.range(0, seen.length)
                .filter(feature -> LightGBMUtil.isNone(seen[feature])
                        ? declared.contains(Integer.toString(feature))
                        : LightGBMUtil.isValues(seen[feature]))
                .toArray();
        if (features.length != lists.size()
                || IntStream.range(0, features.length)
                        .anyMatch(i -> !LightGBMUtil.isNone(seen[features[i]])
                                && Collections.max(LightGBMUtil.parseValues(seen[features[i]]))
                                        >= lists.get(i).size())) {
            throw NativeFiles.unfaithful(
                    "has pandas categories that do not pair up with its categorical features, as when a category is ordered",
                    "Give every categorical column, and no other, an unordered category type, and train with categorical_feature=\"auto\".");
        }
        IntStream.range(0, features.length).forEach(i -> pmml.nameCategories(features[i], lists.get(i)));
    }
}
