package dev.shortlist.campaign.candidates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import dev.shortlist.engine.EngineTest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class CandidatesTest {
    private static long[] keysOf(Dataset<Row> rows) {
        Candidates.Layout layout = new Candidates.Layout(new int[] {0}, new long[] {0, 3});
        return Longs.toArray(Candidates.inRankOrder(rows.coalesce(1), layout)
                .map(row -> row.getLong(0))
                .collect());
    }

    @Test
    void aScanThatGivesRowsOutOfRankOrderFailsInsteadOfMixingCustomersUp() {
        SparkSession session = EngineTest.SPARK.session();
        assertThat(keysOf(session.sql("select * from values (7L, 1L), (8L, 2L), (9L, 3L)")))
                .containsExactly(7, 8, 9);
        assertThatThrownBy(() -> keysOf(session.sql("select * from values (7L, 1L), (9L, 3L), (8L, 2L)")))
                .hasMessageContaining("out of rank order");
    }
}
