package dev.shortlist.benchmarks;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.shortlist.model.load.PmmlModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.jspecify.annotations.Nullable;

/**
 * A model and rows to score with it, varied enough that branch prediction cannot learn them.
 *
 * @param columns by input name: a String or a Double for each row, or null for missing
 * @param booster the same trees as XGBoost saved them, for the models that were trained here
 */
record Workload(byte[] pmml, Map<String, @Nullable Object[]> columns, byte @Nullable [] booster) {
    static final int ROWS = 49 * KernelBenchmark.CHUNK;

    /** A case of the corpus, or a shape such as {@code 500x6x50}: trees, depth and inputs, then perhaps {@code -missing}. */
    static Workload named(String name) throws IOException, XGBoostError {
        return Character.isDigit(name.charAt(0))
                ? TrainedTrees.workload(name)
                : new Workload(corpusModel(name), auditColumns(ROWS), null);
    }

    static byte[] corpusModel(String name) throws IOException {
        Path pipeline = shared().resolve("pmml/pipelines/" + name + ".pmml.gz");
        try (InputStream in = Files.newInputStream(
                Files.exists(pipeline) ? pipeline : shared().resolve("pmml/models/" + name + ".pmml"))) {
            return PmmlModel.read(in);
        }
    }

    /** The columns of the audit data, each drawn at random on its own. */
    static Map<String, @Nullable Object[]> auditColumns(int rows) throws IOException {
        List<List<String>> lines = Files.readAllLines(shared().resolve("pmml/inputs/PyAudit.csv")).stream()
                .map(Splitter.on(',')::splitToList)
                .toList();
        Random random = new Random(1);
        Map<String, @Nullable Object[]> columns = new LinkedHashMap<>();
        for (int i = 0; i < lines.get(0).size(); i++) {
            int column = i;
            columns.put(
                    lines.get(0).get(column),
                    random.ints(rows, 1, lines.size())
                            .mapToObj(line -> lines.get(line).get(column))
                            .map(cell -> Doubles.tryParse(cell) == null ? cell : (Object) Double.valueOf(cell))
                            .toArray());
        }
        return columns;
    }

    static Path shared() {
        return Path.of(System.getProperty("shortlist.shared"));
    }
}
