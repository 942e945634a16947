package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.shortlist.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.jspecify.annotations.Nullable;

/** Trains XGBoost on synthetic rows and writes the same trees as PMML, so that both score one model. */
final class TrainedTrees {
    private static final int TRAINING_ROWS = 100_000;

    private TrainedTrees() {}

    static Workload workload(String name) throws IOException, XGBoostError {
        int[] shape = Splitter.on('x')
                .splitToStream(name.replace("-missing", ""))
                .mapToInt(Integer::parseInt)
                .toArray();
        int inputs = shape[2];
        double missing = name.endsWith("-missing") ? 0.2 : 0;
        Path saved = Benchmarks.scratch().resolve(name + ".ubj");
        if (!Files.exists(saved)) {
            Files.write(saved, train(shape[0], shape[1], inputs, missing).toByteArray());
        }
        float[] cells = cells(new Random(2), Workload.ROWS, inputs, missing);
        Map<String, @Nullable Object[]> columns = new LinkedHashMap<>();
        IntStream.range(0, inputs)
                .forEach(input -> columns.put(
                        "f" + input,
                        IntStream.range(0, Workload.ROWS)
                                .mapToDouble(row -> cells[row * inputs + input])
                                .mapToObj(value -> Double.isNaN(value) ? null : value)
                                .toArray()));
        byte[] booster = Files.readAllBytes(saved);
        return new Workload(pmml(XGBoost.loadModel(booster), inputs), columns, booster);
    }

    private static float[] cells(Random random, int rows, int inputs, double missing) {
        float[] cells = new float[rows * inputs];
        for (int i = 0; i < cells.length; i++) {
            // Every third input is skewed, as spend is.
            cells[i] = random.nextDouble() < missing
                    ? Float.NaN
                    : (float) (i % inputs % 3 == 0 ? Math.exp(random.nextGaussian()) : random.nextGaussian());
        }
        return cells;
    }

    private static Booster train(int trees, int depth, int inputs, double missing) throws XGBoostError {
        Random random = new Random(1);
        float[] cells = cells(random, TRAINING_ROWS, inputs, missing);
        float[] labels = new float[TRAINING_ROWS];
        for (int row = 0; row < labels.length; row++) {
            double signal = 0;
            for (int input = 0; input < inputs; input++) {
                double term = Math.sin(cells[row * inputs + input] * (1 + input % 3))
                        + 0.5 * Math.tanh(cells[row * inputs + input] * cells[row * inputs + (input + 1) % inputs]);
                signal += Double.isNaN(term) ? 0 : term;
            }
            labels[row] = signal / Math.sqrt(inputs) + 0.5 * random.nextGaussian() > 0.3 ? 1 : 0;
        }
        DMatrix matrix = new DMatrix(cells, TRAINING_ROWS, inputs, Float.NaN);
        matrix.setLabel(labels);
        return XGBoost.train(
                matrix,
                Map.of("objective", "binary:logistic", "max_depth", depth, "eta", 0.1, "base_score", 0.5, "seed", 1),
                trees,
                Map.of(),
                null,
                null);
    }

    private static byte[] pmml(Booster booster, int inputs) throws XGBoostError {
        String fields = IntStream.range(0, inputs)
                .mapToObj(i -> "<DataField name='f" + i + "' optype='continuous' dataType='float'/>")
                .collect(joining());
        String schema = IntStream.range(0, inputs)
                .mapToObj(i -> "<MiningField name='f" + i + "'/>")
                .collect(joining());
        StringBuilder trees = new StringBuilder();
        for (String dump : booster.getModelDump((String) null, false, "json")) {
            trees.append(
                            "<Segment><True/><TreeModel functionName='regression' missingValueStrategy='defaultChild' x-mathContext='float'><MiningSchema>")
                    .append(schema)
                    .append("</MiningSchema>\n");
            node(Json.parse(dump.getBytes(UTF_8)), "<True/>", trees);
            trees.append("</TreeModel></Segment>\n");
        }
        return """
                <PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'><Header/>
                <DataDictionary>%s<DataField name='y' optype='categorical' dataType='integer'><Value value='0'/><Value value='1'/></DataField></DataDictionary>
                <MiningModel functionName='classification' x-mathContext='float'><MiningSchema><MiningField name='y' usageType='target'/>%2$s</MiningSchema>
                <Segmentation multipleModelMethod='modelChain' missingPredictionTreatment='returnMissing'>
                <Segment><True/><MiningModel functionName='regression' x-mathContext='float'><MiningSchema>%2$s</MiningSchema>
                <Output><OutputField name='margin' optype='continuous' dataType='float'/></Output>
                <Segmentation multipleModelMethod='sum' missingPredictionTreatment='returnMissing'>%3$s</Segmentation></MiningModel></Segment>
                <Segment><True/><RegressionModel functionName='classification' normalizationMethod='logit' x-mathContext='float'>
                <MiningSchema><MiningField name='y' usageType='target'/><MiningField name='margin'/></MiningSchema>
                <Output><OutputField name='probability(1)' optype='continuous' dataType='float' feature='probability' value='1'/></Output>
                <RegressionTable intercept='0' targetCategory='1'><NumericPredictor name='margin' coefficient='1'/></RegressionTable>
                <RegressionTable intercept='0' targetCategory='0'/></RegressionModel></Segment></Segmentation></MiningModel></PMML>
                """.formatted(fields, schema, trees).getBytes(UTF_8);
    }

    private static void node(JsonNode node, String predicate, StringBuilder out) {
        out.append("<Node id='")
                .append(node.path("nodeid"))
                .append(node.has("leaf") ? "' score='" + node.path("leaf") : "' defaultChild='" + node.path("missing"))
                .append("'>")
                .append(predicate)
                .append('\n');
        for (JsonNode child : node.path("children")) {
            String operator = child.path("nodeid").equals(node.path("yes")) ? "lessThan" : "greaterOrEqual";
            node(
                    child,
                    "<SimplePredicate field='" + node.path("split").asText() + "' operator='" + operator + "' value='"
                            + node.path("split_condition") + "'/>",
                    out);
        }
        out.append("</Node>");
    }
}
