package dev.shortlist.campaign.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.spark.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A selection stops, and never goes on with other rows than those that were stored or checked. */
class LostDataTest extends CampaignTest {
    private Path fileOfRun(int part) {
        return Path.of(
                address().folder(),
                engine.runs().get(1).ranked().scores().parts().get(part).file());
    }

    @Test
    void aRunsFileThatWasSwappedOrDamagedIsNamed() throws IOException {
        customers(400);
        campaign("c", "top: 10");
        byte[] intact = Files.readAllBytes(fileOfRun(0));
        byte[] damaged = intact.clone();
        damaged[60] ^= 1;
        for (byte[] wrong : List.of(Files.readAllBytes(fileOfRun(1)), damaged)) {
            Files.write(fileOfRun(0), wrong);
            assertThat(Spark.explain(catchThrowable(() -> release("c", DAY))))
                    .hasMessageContainingAll(fileOfRun(0).getFileName().toString(), "Restore it");
        }
        Files.write(fileOfRun(0), intact);
    }

    @Test
    void rowsOfASourceThatWereLostWithAnExecutorAreNotReadAgain() {
        try (RddCache cache = new RddCache()) {
            KeyedRecords read = KeyedRecords.read(
                    SPARK.session().sql("select nullif(id, 0), string(null) from range(5)"),
                    (row, payload) -> {},
                    KeyedRecords.Reduction.NONE,
                    cache::keep);
            assertThat(List.of(KeyMatch.countKeys(read), read.keyless())).containsExactly(4L, 1L);
            read.chunks().unpersist(true);
            assertThat(Spark.explain(catchThrowable(() -> KeyMatch.countKeys(read))))
                    .hasMessageContaining("An executor was lost");
        }
    }
}
