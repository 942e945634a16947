package dev.shortlist.model.convert;

import static dev.shortlist.model.convert.TrainingRows.NAMES;
import static dev.shortlist.model.convert.TrainingRows.ROWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Input;
import dev.shortlist.model.load.PmmlModel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** XGBoost itself trains these models, and gives the expected scores. */
class XgboostFileTest {
    private static final double TOLERANCE = 1e-5;

    private static DMatrix matrix(double[] rows) throws XGBoostError {
        DMatrix matrix = new DMatrix(Floats.toArray(Doubles.asList(rows)), ROWS, NAMES.size(), Float.NaN);
        matrix.setFeatureTypes(new String[] {"float", "q", "c", "int", "int"});
        matrix.setFeatureNames(NAMES.toArray(String[]::new));
        return matrix;
    }

    private static Booster train(int labels, String settings) throws XGBoostError {
        return train(labels, settings, 8);
    }

    private static Booster train(int labels, String settings, int iterations) throws XGBoostError {
        DMatrix rows = matrix(TrainingRows.training());
        float[] values = TrainingRows.labels(labels);
        for (int row = 0; row < ROWS && settings.matches(".*(gamma|cox).*"); row++) {
            values[row]++;
        }
        rows.setLabel(values);
        Map<String, Object> parameters = new HashMap<>(Map.of("nthread", 1, "max_depth", 4));
        parameters.putAll(Splitter.on(' ').withKeyValueSeparator('=').split(settings));
        return XGBoost.train(rows, parameters, iterations, Map.of(), null, null);
    }

    private static double[] predictions(Booster booster) throws XGBoostError {
        return Doubles.toArray(Floats.asList(Floats.concat(booster.predict(matrix(TrainingRows.unseen())))));
    }

    private static String json(Booster booster) throws XGBoostError {
        return new String(booster.toByteArray("json"), UTF_8);
    }

    private static PmmlModel load(String json) {
        return PmmlModel.load(json.getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource({
        "2, objective=binary:logistic",
        "2, objective=binary:logistic max_cat_to_onehot=100",
        "2, objective=binary:logitraw",
        "2, objective=binary:hinge",
        "2, objective=reg:logistic",
        "2, objective=binary:logistic booster=dart rate_drop=0.5",
        "2, objective=binary:logistic num_parallel_tree=3 subsample=0.5",
        "2, objective=multi:softprob num_class=2",
        "3, objective=multi:softprob num_class=3",
        "3, objective=multi:softprob num_class=4",
        "3, objective=multi:softprob num_class=3 num_parallel_tree=2 subsample=0.5",
        "3, objective=multi:softprob num_class=3 booster=dart rate_drop=0.5",
        "9, objective=reg:squarederror",
        "9, objective=reg:absoluteerror",
        "9, objective=reg:quantileerror quantile_alpha=0.8",
        "9, objective=count:poisson",
        "9, objective=reg:tweedie",
        "9, objective=reg:gamma",
        "9, objective=survival:cox",
        "4, objective=rank:ndcg",
        "4, objective=rank:pairwise"
    })
    void scoresAsXgboostPredictsOnRowsUnlikeItsTraining(int labels, String settings) throws XGBoostError {
        Booster booster = train(labels, settings);
        for (String format : List.of("json", "ubj")) {
            TrainingRows.assertScores(PmmlModel.load(booster.toByteArray(format)), predictions(booster), TOLERANCE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2, objective=binary:logistic, 3 of its 8",
        "3, objective=multi:softprob num_class=3 num_parallel_tree=2 subsample=0.5, 18 of its 48"
    })
    void anEarlyStoppedModelUsesTheTreesUpToItsBestIteration(int labels, String settings, String trees)
            throws XGBoostError {
        Booster booster = train(labels, settings);
        double[] expected = predictions(train(labels, settings, 3));
        booster.setAttr("best_iteration", "2");
        PmmlModel model = PmmlModel.load(booster.toByteArray("ubj"));
        TrainingRows.assertScores(model, expected, TOLERANCE);
        assertThat(model.conversion().orElseThrow().notes())
                .anyMatch(note -> note.contains("the first " + trees + " trees"));
    }

    @Test
    void aFileWithoutFeatureNamesSaysHowToMapThem() throws XGBoostError {
        Booster booster = train(2, "objective=binary:logistic");
        PmmlModel model = load(json(booster).replaceFirst("\"feature_names\":\\[.*?]", "\"feature_names\":[]"));
        TrainingRows.assertScores(model, predictions(booster), TOLERANCE);
        assertThat(model.conversion().orElseThrow().notes())
                .anyMatch(note -> note.contains("f0, f1") && note.contains("--map f0="))
                .anyMatch(note -> note.contains("does not name the categories of f2"));
    }

    /** One split, which sends the second category right, to the score 2, and a missing value right too. */
    private static String stump(String categories, int minorVersion) {
        return """
                {"version": [3, %d, 0], "learner": {"attributes": {}, "feature_names": ["town"], "feature_types": ["c"],
                 "objective": {"name": "reg:squarederror"}, "learner_model_param": {"base_score": "[0]", "num_class": "0", "num_feature": "1"},
                 "gradient_booster": {"name": "gbtree", "model": {"cats": {"enc": [%s]}, "gbtree_model_param": {"num_trees": "1"}, "tree_info": [0],
                  "trees": [{"tree_param": {"num_nodes": "3", "num_deleted": "0", "num_feature": "1", "size_leaf_vector": "1"},
                   "parents": [2147483647, 0, 0], "left_children": [1, -1, -1], "right_children": [2, -1, -1], "default_left": [0, 0, 0],
                   "split_indices": [0, 0, 0], "split_type": [1, 0, 0], "split_conditions": [NaN, 1.0, 2.0],
                   "categories_nodes": [0], "categories_segments": [0], "categories_sizes": [1], "categories": [1]}]}}}}
                """.formatted(minorVersion, categories);
    }

    private static String named(String first, String second) {
        byte[] both = (first + second).getBytes(UTF_8);
        return "{\"offsets\": [0, " + first.getBytes(UTF_8).length + ", " + both.length + "], \"values\": "
                + Arrays.toString(both) + "}";
    }

    @ParameterizedTest
    @ValueSource(strings = {"Köln", "New York", "12\" <b> & 'c'", "NA", "a\\b", " padded"})
    void categoriesGoByTheirNamesAndAnUnknownNameIsMissing(String name) {
        PmmlModel model = load(stump(named("Bonn", name), 4).replace("\"default_left\": [0", "\"default_left\": [1"));
        assertThat(model.inputs()).flatMap(Input::validValues).containsExactly("Bonn", name);
        assertThat(Stream.of("Bonn", name, "Ulm").map(town -> TrainingRows.score(model, town)))
                .containsExactly(1.0, 2.0, 1.0);
        assertThat(TrainingRows.score(load(stump(named("Bonn", name), 4)), "Ulm"))
                .isEqualTo(2);
    }

    @Test
    void categoriesThatAreNumbersGoByTheirValuesAndNotTheirCodes() {
        PmmlModel model = load(stump("{\"type\": 15, \"values\": [1, 3000000000]}", 4));
        assertThat(Stream.of("1", "3000000000").map(town -> TrainingRows.score(model, town)))
                .containsExactly(1.0, 2.0);
    }

    @Test
    void whatCannotBeConvertedFaithfullyIsRefusedByName() throws XGBoostError {
        String plain = stump(named("a", "b"), 4);
        Map<String, String> files = Map.of(
                "garbles before version 3.4", stump(named("Köln", "Bonn"), 2),
                "several targets", json(train(9, "objective=reg:quantileerror quantile_alpha=[0.2,0.8]")),
                "several values in a leaf", plain.replace("\"size_leaf_vector\": \"1\"", "\"size_leaf_vector\": \"3\""),
                "gblinear", plain.replace("\"gbtree\"", "\"gblinear\""),
                "reg:unheard", plain.replace("reg:squarederror", "reg:unheard"),
                "no splits", json(train(2, "objective=binary:logistic min_split_loss=1e9")),
                "the limit is 100,000",
                        plain.replace("[\"town\"]", "[]")
                                .replace("\"num_feature\": \"1\"", "\"num_feature\": \"2000000000\""));
        files.forEach((complaint, file) -> assertThatThrownBy(() -> load(file))
                .isInstanceOf(ShortlistException.class)
                .hasMessageContaining(complaint));
    }

    @Test
    void aDamagedFileSaysHowToSaveTheModel() throws XGBoostError {
        byte[] binary = train(2, "objective=binary:logistic").toByteArray("ubj");
        String plain = stump(named("a", "b"), 4);
        byte[] hugeArray = {'{', 'i', 1, 'a', '[', '$', 'D', '#', 'l', 127, -1, -1, 0};
        for (byte[] file : List.of(
                Arrays.copyOf(binary, binary.length / 2),
                hugeArray,
                plain.substring(0, 300).getBytes(UTF_8),
                plain.replace("[2, -1, -1]", "[1, -1, -1]").getBytes(UTF_8),
                ("{\"a\":" + "[".repeat(100_000)).getBytes(UTF_8),
                "{\"name\": \"tree\"}".getBytes(UTF_8),
                "binf".getBytes(UTF_8))) {
            assertThatThrownBy(() -> PmmlModel.load(file))
                    .isInstanceOf(ShortlistException.class)
                    .hasMessageContaining("model.save_model(");
        }
    }

    @Test
    void aPickleIsRefusedWithTheLineThatSavesTheRightFormat() {
        assertThatThrownBy(() -> PmmlModel.load(new byte[] {(byte) 0x80, 4, (byte) 0x95, 0}))
                .hasMessageContainingAll("pickle", "model.save_model(\"model.ubj\")");
    }
}
