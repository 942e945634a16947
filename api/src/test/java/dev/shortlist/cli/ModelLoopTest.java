package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Floats;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.load.PmmlModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The worked example of docs/models.md, and the files that XGBoost and LightGBM saved. */
class ModelLoopTest {
    private static final Path EXAMPLE = SparkSubmit.ROOT.resolve("examples/training");
    private static final List<String> FEATURES = List.of("age", "orders_90d", "spend_90d");

    @TempDir
    Path directory;

    @Test
    void theCommandsOfTheModelsPageTrainBacktestPromoteAndRollBack() throws Exception {
        Cli cli = new Cli(directory.resolve("workspace"));
        String page = Files.readString(SparkSubmit.ROOT.resolve("docs/models.md"));
        List<Integer> inUse = new ArrayList<>();
        JsonNode evaluation = null;
        for (String line : page.substring(0, page.indexOf("## Versions"))
                .lines()
                .filter(each -> each.startsWith("    shortlist "))
                .toList()) {
            JsonNode answer = cli.json(Splitter.on(' ')
                    .omitEmptyStrings()
                    .splitToStream(line)
                    .skip(1)
                    .map(word -> word.endsWith(".yaml")
                            ? EXAMPLE.resolve(word)
                            : word.matches(".*[.](csv|ubj)") ? directory.resolve(word) : word)
                    .toArray());
            if (line.contains(" dataset ")) {
                trainAsThePythonDoes();
            } else if (line.contains(" evaluate ")) {
                evaluation = answer;
            } else if (line.contains(" model ")) {
                inUse.add(cli.json("show", "model", "buyers").path("version").asInt());
            }
        }
        assertThat(inUse).containsExactly(1, 1, 1, 2, 1);
        assertThat(evaluation.path("auc").asDouble())
                .isGreaterThan(evaluation.at("/against/auc").asDouble());
        assertThat(evaluation.path("responders").asLong())
                .isEqualTo(Corpus.table(EXAMPLE.resolve("synthetic-orders.csv")).stream()
                        .filter(order -> order.get("date").startsWith("2026-06"))
                        .map(order -> order.get("customer_id"))
                        .distinct()
                        .count());
        JsonNode version = cli.json("show", "model", "buyers@2");
        assertThat(version.path("engine").asText()).isEqualTo("compiled");
        assertThat(version.path("sha256").asText())
                .isEqualTo(PmmlModel.sha256(Files.readAllBytes(directory.resolve("buyers.ubj"))));
    }

    private void trainAsThePythonDoes() throws XGBoostError {
        List<Map<String, String>> rows = Corpus.table(directory.resolve("train.csv"));
        DMatrix matrix = new DMatrix(
                numbers(rows.stream().flatMap(row -> FEATURES.stream().map(row::get))),
                rows.size(),
                FEATURES.size(),
                Float.NaN);
        matrix.setFeatureNames(FEATURES.toArray(String[]::new));
        matrix.setLabel(numbers(rows.stream().map(row -> row.get("label"))));
        Booster model = XGBoost.train(
                matrix, Map.of("objective", "binary:logistic", "max_depth", 2, "nthread", 1), 20, Map.of(), null, null);
        model.saveModel(directory.resolve("buyers.ubj").toString());
    }

    private static float[] numbers(Stream<String> cells) {
        return Floats.toArray(cells.map(cell -> cell.isEmpty() ? Float.NaN : Float.parseFloat(cell))
                .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "xgboost, BinomialClassificationAudit.ubj, Audit",
        "xgboost, BinomialClassificationAuditNA.json, AuditNA",
        "xgboost, MultinomialClassificationAudit.ubj, Audit",
        "lightgbm, ClassificationAudit.txt, Audit",
        "lightgbm, ClassificationIrisNA.txt, IrisNA",
        "lightgbm, RegressionAutoNA.txt, AutoNA",
        "lightgbm, RegressionVisitNA.txt, VisitNA"
    })
    void aRealFileAgreesWithItsLibrarysPredictions(String library, String model, String data) {
        Path folder = Corpus.shared("native/" + library);
        JsonNode report = new Cli(directory.resolve("workspace"))
                .json(
                        "model",
                        "check",
                        folder.resolve(model),
                        "--data",
                        folder.resolve(data + ".csv"),
                        "--expected",
                        folder.resolve(model.replaceFirst("[.].*", ".csv")));
        assertThat(report.path("engine").asText()).isEqualTo("compiled");
        assertThat(report.path("ignored")).isEmpty();
    }

    @Test
    void aRealFileThatStoppedEarlyAgreesWithThePredictionsOfItsFirstTrees() throws IOException {
        Path folder = Corpus.shared("native/xgboost");
        Path model = Files.writeString(
                directory.resolve("stopped.json"),
                Files.readString(folder.resolve("BinomialClassificationAuditNA.json"))
                        .replaceFirst("\"attributes\": ?\\{}", "\"attributes\": {\"best_iteration\": \"30\"}"));
        Cli.Result result = new Cli(directory.resolve("workspace"))
                .run(
                        "model",
                        "check",
                        model,
                        "--data",
                        folder.resolve("AuditNA.csv"),
                        "--expected",
                        folder.resolve("BinomialClassificationAuditNA@31.csv"));
        assertThat(result.status()).as(result.out()).isZero();
        assertThat(result.err()).contains("the first 31 of its 71 trees");
    }
}
