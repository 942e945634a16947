package dev.shortlist.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    /** Each column has repeated values in its first pages and distinct ones later, so that it has pages with and without a dictionary. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        TEXT      |  0 | concat('é', n)
        INTEGER   |  0 | n
        DOUBLE    |  0 | n / 4
        FLOAT     |  0 | (n / 4)::float
        DECIMAL   | 18 | (n * 0.01)::decimal(18, 2)
        DECIMAL   | 30 | (n * 0.01)::decimal(30, 2)
        BOOLEAN   |  0 | n % 3 = 0
        DATE      |  0 | date '1970-01-01' + n::int
        TIMESTAMP |  0 | to_timestamp(n)""")
    void bothReadersFindTheSameValuesThroughTheFilesStatisticsAndBloomFilters(
            Field.Type type, int precision, String sql) {
        Folder folder = Folder.at(directory.toString());
        List<Field> fields = List.of(
                new Field(StoredRows.KEY, Field.Type.TEXT),
                new Field("value", type, precision, 2),
                new Field("rank", Field.Type.INTEGER));
        int count = 140_000;
        StoredRows.Part part;
        try (RowWriter writer = new RowWriter(folder, "list.parquet", fields, count)) {
            LongStream.range(0, count).forEach(row -> writer.write(rowAt(row, type)));
            part = writer.part();
        }

        StoredRows rows = new StoredRows(fields, List.of(part));
        List<Object[]> read = new ArrayList<>();
        rows.in(folder).forEach(read::add);
        assertThat(Arrays.deepEquals(
                        read.toArray(),
                        LongStream.range(0, count)
                                .mapToObj(row -> rowAt(row, type))
                                .toArray()))
                .isTrue();
        read.clear();
        rows.forRanks(folder, part, 131_071, 131_072, row -> read.add(row.values()));
        assertThat(read).containsExactly(rowAt(131_071, type), rowAt(131_072, type));
        assertThat(rows.find(folder, "é" + keyAt(100_001))).hasValue(rowAt(100_001, type));

        try (Handle duck = Jdbi.open("jdbc:duckdb:")) {
            duck.execute("create view list as from '" + directory.resolve("list.parquet") + "'");
            duck.execute(
                    "create table wanted as select 'é' || range * 7919 % 1000003 _key, if(range % 9 = 0 or range < 9000, null, "
                            + sql
                            + ") \"value\", range rank from (select range, if(range < 30000, range % 7, range) - 50000 n from range("
                            + count + "))");
            for (String where : List.of(
                    "true",
                    "_key = 'é" + keyAt(135_001) + "'",
                    "rank = 131072",
                    "value is null",
                    "value = (select min(value) from wanted)",
                    "value = (select max(value) from wanted)")) {
                Function<String, String> digest =
                        view -> duck.select("select count(*) || ' ' || bit_xor(hash(_key, value, rank)) from " + view
                                        + " where " + where)
                                .mapTo(String.class)
                                .one();
                assertThat(digest.apply("list")).as(where).isNotNull().isEqualTo(digest.apply("wanted"));
            }
        }
    }

    private static Object[] rowAt(long row, Field.Type type) {
        long n = (row < 30_000 ? row % 7 : row) - 50_000;
        Object value = switch (type) {
            case TEXT -> "é" + n;
            case INTEGER -> n;
            case DOUBLE -> n / 4.0;
            case FLOAT -> n / 4f;
            case DECIMAL -> BigDecimal.valueOf(n, 2);
            case BOOLEAN -> n % 3 == 0;
            case DATE -> LocalDate.ofEpochDay(n);
            case TIMESTAMP -> Instant.ofEpochSecond(n);
        };
        return new Object[] {"é" + keyAt(row), row % 9 == 0 || row < 9000 ? null : value, row};
    }
}
