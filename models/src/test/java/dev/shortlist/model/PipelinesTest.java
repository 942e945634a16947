package dev.shortlist.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.shortlist.model.load.PmmlModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Pipelines of scikit-learn, beside its own scores. */
class PipelinesTest {
    @TestFactory
    Stream<DynamicTest> eachIsCompiledAndScoresAsItsTrainingToolDid() {
        return Corpus.table(Corpus.shared("pmml/pipelines/cases.tsv")).stream()
                .map(each -> DynamicTest.dynamicTest(each.get("case"), () -> check(each)));
    }

    private static void check(Map<String, String> each) throws IOException {
        Path folder = Corpus.shared("pmml/pipelines");
        PmmlModel model;
        try (InputStream in = Files.newInputStream(folder.resolve(each.get("case") + ".pmml.gz"))) {
            model = PmmlModel.load(PmmlModel.read(in));
        }
        Scorer scorer = model.scorer(
                new Scorer.Request(model.results().resolve(new RankBy(null, each.get("column"), false)), List.of()));
        assertThat(scorer.engineName()).as(scorer.reason()).isEqualTo("compiled");

        List<Map<String, String>> expected = Corpus.table(folder.resolve(each.get("case") + ".expected.csv"));
        Batch batch = CorpusTest.score(scorer, Corpus.table(folder.resolve(each.get("input"))));

        for (int row = 0; row < expected.size(); row++) {
            double wanted = Double.parseDouble(expected.get(row).get(each.get("column")));
            assertThat(batch.rejectOf(row)).isNull();
            assertThat(batch.scoreOf(row)).isCloseTo(wanted, within(1e-12 * Math.max(1, Math.abs(wanted))));
            batch.verify(row);
        }
    }
}
