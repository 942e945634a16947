package dev.shortlist.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoredRowsTest {
    private static final int ROWS = 280_000;

    @TempDir
    Path directory;

    /** Two files of three row groups each, in which every seventh row is a gap. */
    @ParameterizedTest
    @EnumSource(names = {"INTEGER", "TEXT"})
    void positionsAndCountsPassOverGapsRowGroupsAndFiles(Field.Type type) {
        Folder folder = Folder.at(directory.toString());
        List<Field> fields = List.of(new Field(StoredRows.KEY, type));
        List<StoredRows.Part> parts = new ArrayList<>();
        for (int file = 0; file < 2; file++) {
            try (RowWriter writer = new RowWriter(folder, file + ".parquet", fields, ROWS)) {
                for (long row = (long) file * ROWS; row < (file + 1L) * ROWS; row++) {
                    writer.write(new Object[] {
                        row % 7 == 0 ? null : type == Field.Type.TEXT ? (Object) keyAt(row) : Long.valueOf(keyAt(row))
                    });
                }
            }
            parts.add(new StoredRows.Part(file + ".parquet", ROWS, ROWS / 7));
        }
        StoredRows rows = new StoredRows(fields, parts);
        for (long row : new long[] {1, 131_071, 131_072, 279_999, 280_001, 550_001}) {
            assertThat(rows.positionOf(folder, keyAt(row))).hasValue(row);
            long present = row - row / 7;
            assertThat(rows.presentAmongFirst(folder, row + 1)).isEqualTo(present);
            assertThat(rows.rowsHolding(folder, present)).isEqualTo(row + 1);
        }
        assertThat(rows.positionOf(folder, keyAt(7))).isEmpty();
    }

    private static String keyAt(long row) {
        return Long.toString(row * 7919 % 1_000_003);
    }

    @Test
    void anotherReaderFindsTheSameValuesThroughTheFilesStatisticsAndBloomFilters() {
        List<Field> fields = List.of(
                new Field("id", Field.Type.TEXT),
                new Field("score", Field.Type.DOUBLE),
                new Field("tier", Field.Type.TEXT),
                new Field("rank", Field.Type.INTEGER));
        try (RowWriter writer = new RowWriter(Folder.at(directory.toString()), "list.parquet", fields, ROWS)) {
            for (long row = 0; row < ROWS; row++) {
                writer.write(new Object[] {
                    "é" + keyAt(row), row % 9 == 0 ? null : -row / 4.0, "t" + row % 3, row < 10_000 ? null : row
                });
            }
        }
        try (Handle duck = Jdbi.open("jdbc:duckdb:")) {
            duck.execute("create view list as from '" + directory.resolve("list.parquet") + "'");
            duck.execute(
                    "create view wanted as select 'é' || range * 7919 % 1000003 id, if(range % 9 = 0, null, -range / 4) score, 't' || range % 3 tier, if(range < 10000, null, range) rank from range("
                            + ROWS + ")");
            for (String where : List.of(
                    "true",
                    "id = 'é" + keyAt(200_001) + "'",
                    "score = -0.25",
                    "score < -69999",
                    "rank = 131072",
                    "rank is null")) {
                Function<String, String> digest =
                        view -> duck.select("select count(*) || ' ' || bit_xor(hash(id, score, tier, rank)) from "
                                        + view + " where " + where)
                                .mapTo(String.class)
                                .one();
                assertThat(digest.apply("list")).as(where).isNotNull().isEqualTo(digest.apply("wanted"));
            }
        }
    }
}
