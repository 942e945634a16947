package dev.shortlist.model.convert;

import static dev.shortlist.model.convert.TrainingRows.NAMES;
import static dev.shortlist.model.convert.TrainingRows.ROWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.ml.lightgbm.SWIGTYPE_p_double;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_p_void;
import com.microsoft.ml.lightgbm.lightgbmlib;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import io.github.metarank.lightgbm4j.LGBMBooster;
import io.github.metarank.lightgbm4j.LGBMDataset;
import io.github.metarank.lightgbm4j.LGBMException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** LightGBM itself trains these models, and gives the expected scores. */
class LightGbmFileTest {
    private record Trained(String file, double[] predictions) {}

    private static Trained train(int labels, String settings) throws LGBMException {
        String parameters = settings
                + " verbosity=-1 num_threads=1 num_leaves=12 categorical_feature=2 min_data_per_group=5 cat_smooth=1";
        try (LGBMDataset rows =
                LGBMDataset.createFromMat(TrainingRows.training(), ROWS, NAMES.size(), true, parameters, null)) {
            rows.setFeatureNames(NAMES.toArray(String[]::new));
            rows.setField("label", TrainingRows.labels(labels));
            rows.setField(
                    "group", IntStream.range(0, ROWS / 20).map(group -> 20).toArray());
            try (LGBMBooster booster = LGBMBooster.create(rows, parameters)) {
                for (int iteration = 0; iteration < 10; iteration++) {
                    booster.updateOneIter();
                }
                String file = booster.saveModelToString(0, 0, LGBMBooster.FeatureImportanceType.SPLIT);
                return new Trained(file, predictions(file, booster.getNumClasses()));
            }
        }
    }

    /** Calls LightGBM's C interface, because the Java wrapper's buffer is too small for more than two classes. */
    private static double[] predictions(String file, int classes) {
        double[] rows = TrainingRows.unseen();
        SWIGTYPE_p_double input = lightgbmlib.new_doubleArray(rows.length);
        IntStream.range(0, rows.length).forEach(at -> lightgbmlib.doubleArray_setitem(input, at, rows[at]));
        SWIGTYPE_p_double output = lightgbmlib.new_doubleArray((long) ROWS * classes);
        SWIGTYPE_p_p_void booster = lightgbmlib.new_voidpp();
        assertThat(lightgbmlib.LGBM_BoosterLoadModelFromString(file, lightgbmlib.new_intp(), booster))
                .isZero();
        assertThat(lightgbmlib.LGBM_BoosterPredictForMat(
                        lightgbmlib.voidpp_value(booster),
                        lightgbmlib.double_to_voidp_ptr(input),
                        lightgbmlib.C_API_DTYPE_FLOAT64,
                        ROWS,
                        NAMES.size(),
                        1,
                        lightgbmlib.C_API_PREDICT_NORMAL,
                        0,
                        0,
                        "",
                        lightgbmlib.new_int64_tp(),
                        output))
                .isZero();
        return IntStream.range(0, ROWS * classes)
                .mapToDouble(at -> lightgbmlib.doubleArray_getitem(output, at))
                .toArray();
    }

    private static PmmlModel load(String text) {
        return PmmlModel.load(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource({
        "2, objective=binary",
        "2, objective=binary sigmoid=0.5",
        "2, objective=binary zero_as_missing=true",
        "2, objective=binary use_missing=false",
        "2, objective=binary boosting=rf bagging_freq=1 bagging_fraction=0.5",
        "2, objective=binary boosting=dart",
        "2, objective=cross_entropy",
        "2, objective=multiclass num_class=2",
        "3, objective=multiclass num_class=3",
        "3, objective=multiclass num_class=4",
        "9, objective=regression",
        "9, objective=quantile",
        "9, objective=mape",
        "9, objective=poisson",
        "9, objective=tweedie",
        "4, objective=lambdarank",
        "4, objective=rank_xendcg"
    })
    void scoresAsLightGbmPredictsOnRowsUnlikeItsTraining(int labels, String settings) throws LGBMException {
        Trained trained = train(labels, settings);
        TrainingRows.assertScores(load(trained.file), trained.predictions, 1e-12);
    }

    @Test
    void aFileThatWindowsHasSavedScoresTheSame() throws LGBMException {
        Trained trained = train(2, "objective=binary");
        TrainingRows.assertScores(load("\uFEFF" + trained.file.replace("\n", "\r\n")), trained.predictions, 1e-12);
        assertThat(load(trained.file.replace("size", "größe")).inputs())
                .anyMatch(input -> input.name().equals("größe"));
    }

    @Test
    void categoriesGoByTheNamesThatPandasGaveThem() throws LGBMException {
        Trained trained = train(2, "objective=binary");
        String names = IntStream.range(0, TrainingRows.REGIONS)
                .mapToObj(code -> "\"r=" + (99 - code) + "\"")
                .collect(joining(", "));
        PmmlModel model = load(trained.file + "\npandas_categorical:[[" + names + "]]\n");
        double[] rows = TrainingRows.unseen();
        for (int row = 0; row < 200; row++) {
            double[] values = Arrays.copyOfRange(rows, row * NAMES.size(), (row + 1) * NAMES.size());
            String[] cells = model.inputs().stream()
                    .map(input -> NAMES.indexOf(input.name()))
                    .map(at -> at == 2 && !Double.isNaN(values[at])
                            ? "r=" + (99 - (int) values[at])
                            : Double.toString(values[at]))
                    .toArray(String[]::new);
            assertThat(TrainingRows.score(model, cells))
                    .isCloseTo(trained.predictions[row], org.assertj.core.api.Assertions.within(1e-12));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "9, objective=regression reg_sqrt=true, reg_sqrt",
        "9, objective=regression linear_tree=true, linear_tree",
        "3, objective=multiclassova num_class=3, multiclassova",
        "2, objective=cross_entropy_lambda, cross_entropy_lambda"
    })
    void whatCannotBeConvertedFaithfullyIsRefusedByName(int labels, String settings, String complaint)
            throws LGBMException {
        String file = train(labels, settings).file;
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(ShortlistException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void categoriesThatFitNoFeatureAndAFileCutShortAreRefused() throws LGBMException {
        String file = train(2, "objective=binary").file;
        for (String lists : List.of("[[\"low\", \"high\"], [\"a\"]]", "[[\"low\", \"high\"]]")) {
            assertThatThrownBy(() -> load(file + "\npandas_categorical:" + lists + "\n"))
                    .hasMessageContaining("do not pair up");
        }
        assertThatThrownBy(() -> load(file.substring(0, file.indexOf("Tree=5"))))
                .hasMessageContaining("cut short");
    }
}
