package dev.shortlist.source.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Trials;
import dev.shortlist.run.store.Run;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files in pieces of a few hundred bytes. */
class CsvPiecesTest extends EngineTest {
    private static final String SOURCE = "{location: data.csv, key: id}";
    private static final String PIECE_BYTES = "spark.sql.files.maxPartitionBytes";

    /** Bits of a note, which look like the ends of cells and like whole rows. */
    private static final List<String> BITS = List.of("\n", "\"", ",", " ", "a", "\u00e9", "\n9,9,x\n", "\",\"", "\n\"");

    @BeforeEach
    void cutSmall() {
        SPARK.session().conf().set(PIECE_BYTES, "300");
    }

    @AfterEach
    void cutAsUsual() {
        SPARK.session().conf().set(PIECE_BYTES, "32m");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noCutShiftsAQuotedLineBreak(int seed) {
        Random random = new Random(seed);
        List<List<Object>> expected = new ArrayList<>();
        StringBuilder file = new StringBuilder("A title\nid,x,note\n");
        for (int id = 0; id < 1200; id++) {
            boolean quoted = random.nextInt(seed + 1) == 0;
            String note = quoted
                    ? random.ints(1 + random.nextInt(id % 50 == 0 ? 400 : 6), 0, BITS.size())
                            .mapToObj(BITS::get)
                            .collect(joining())
                    : random.nextBoolean() ? "plain" : "a 5\" disk";
            file.append("k")
                    .append(id)
                    .append(',')
                    .append(-id)
                    .append(',')
                    .append(quoted ? '"' + note.replace("\"", "\"\"") + '"' : note)
                    .append(seed % 2 == 0 ? "\r\n" : "\n");
            expected.add(List.of("k" + id, 0.0 - id, id + 1L, note));
        }
        write("data.csv", file.toString());

        Run run = scoreByX(SOURCE, "keep: [note]", "");

        assertThat(rows(run)).isEqualTo(expected);
        assertThat(engine.runs().slowestPieces(run.id(), 1000))
                .filteredOn(piece -> piece.rows() > 0)
                .hasSizeGreaterThan(10);
    }

    @Test
    void aBrokenRowIsToldByItsLineInTheWholeFileAndATotalByWhatFollowsIt() {
        write(
                "data.csv",
                "id,x\r\n"
                        + IntStream.range(0, 300)
                                .mapToObj(id -> id + (id == 250 ? "" : ",1") + "\r\n")
                                .collect(joining())
                        + "Summe,299\r\n" + ",\r\n".repeat(400));

        Run run = scoreByX(SOURCE, "", "");

        assertThat(keys(run)).hasSize(299);
        assertThat(rejects(run)).singleElement().asString().endsWith("data.csv, line 252");
    }

    @Test
    void aQuoteThatIsNeverClosedStillStopsTheRun() {
        write(
                "data.csv",
                "id,x,note\n"
                        + IntStream.range(0, 1500)
                                .mapToObj(id -> id + (id == 1200 ? ",1,\"open\n" : ",1,fine\n"))
                                .collect(joining()));

        assertThat(scoreByX(SOURCE, "", "").failure().message()).contains("quote on line 1202", "never closed");
    }

    @Test
    void aFileWithNumberedRowsOrInUtf16IsOnePiece() {
        String content = "id,x\n"
                + IntStream.range(0, 300).mapToObj(id -> id + "," + id + "\n").collect(joining());
        write("data.csv", content);
        assertThat(keys(scoreByX("{location: data.csv}", "", ""))).hasSize(300).startsWith("300");
        write("data.csv", content.getBytes(StandardCharsets.UTF_16));
        assertThat(keys(scoreByX("{location: data.csv, key: id, encoding: UTF-16}", "", "")))
                .hasSize(300)
                .startsWith("299");
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Trials.of(1, 4));
    }
}
