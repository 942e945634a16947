package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Preconditions;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import java.util.stream.IntStream;

/** Adds synthetic forests of growing size, to show that time and memory grow in line with the file. */
final class LargeForest {
    private static final int INPUTS = 30;
    private static final int DEPTH = 12;

    private LargeForest() {}

    static void run() throws IOException {
        System.out.println("| PMML, MB | Nodes | Seconds to add | Heap in use after, MB |\n|--:|--:|--:|--:|");
        try (Bench bench = Bench.open()) {
            for (int trees : new int[] {14, 28, 56}) {
                byte[] pmml = forest(trees);
                Files.write(Benchmarks.scratch().resolve("forest.pmml"), pmml);
                long before = heapInUse();
                double seconds = Bench.seconds(() -> {
                    Models.Added added = bench.engine()
                            .models()
                            .adding("forest", RankOverrides.NONE)
                            .add(ModelFile.of(pmml));
                    Preconditions.checkState(
                            "compiled".equals(added.version().description().engine()));
                });
                Bench.row(
                        "| %,.0f | %,d | %.1f | %,.0f |",
                        pmml.length / 1e6, trees * ((2 << DEPTH) - 1), seconds, (heapInUse() - before) / 1e6);
            }
        }
    }

    private static long heapInUse() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** A random forest as scikit-learn exports one: every threshold is different, and the leaves hold counts. */
    private static byte[] forest(int trees) {
        Random random = new Random(trees);
        String schema = IntStream.range(0, INPUTS)
                .mapToObj(i -> "<MiningField name='f" + i + "'/>")
                .collect(joining("", "<MiningSchema><MiningField name='y' usageType='target'/>", "</MiningSchema>"));
        StringBuilder out =
                new StringBuilder("<PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'><Header/><DataDictionary>");
        IntStream.range(0, INPUTS)
                .forEach(i ->
                        out.append("<DataField name='f").append(i).append("' optype='continuous' dataType='double'/>"));
        out.append(
                "<DataField name='y' optype='categorical' dataType='integer'><Value value='0'/><Value value='1'/></DataField></DataDictionary>");
        out.append("<MiningModel functionName='classification'>")
                .append(schema)
                .append("<Segmentation multipleModelMethod='average' missingPredictionTreatment='returnMissing'>");
        for (int tree = 0; tree < trees; tree++) {
            out.append(
                            "<Segment><True/><TreeModel functionName='classification' missingValueStrategy='nullPrediction'>")
                    .append(schema);
            node(random, 0, "<True/>", out);
            out.append("</TreeModel></Segment>");
        }
        return out.append("</Segmentation></MiningModel></PMML>").toString().getBytes(UTF_8);
    }

    private static void node(Random random, int depth, String predicate, StringBuilder out) {
        String indent = "\n" + "\t".repeat(depth + 5);
        int no = random.nextInt(50);
        int yes = 1 + random.nextInt(50);
        out.append(indent)
                .append(
                        depth < DEPTH
                                ? "<Node>"
                                : "<Node score='" + (yes > no ? 1 : 0) + "' recordCount='" + (no + yes) + "'>")
                .append(indent)
                .append(predicate);
        if (depth < DEPTH) {
            String test = "<SimplePredicate field='f" + random.nextInt(INPUTS) + "' value='" + random.nextGaussian()
                    + "' operator=";
            node(random, depth + 1, test + "'lessOrEqual'/>", out);
            node(random, depth + 1, test + "'greaterThan'/>", out);
        } else {
            out.append(indent)
                    .append("<ScoreDistribution value='0' recordCount='")
                    .append(no)
                    .append("'/>")
                    .append(indent)
                    .append("<ScoreDistribution value='1' recordCount='")
                    .append(yes)
                    .append("'/>");
        }
        out.append(indent).append("</Node>");
    }
}
