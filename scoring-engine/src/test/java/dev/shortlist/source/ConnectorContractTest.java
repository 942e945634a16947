package dev.shortlist.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.json.Json;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.SoftAssertions;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One filter on the same data selects the same customers, whatever holds that data. */
class ConnectorContractTest extends EngineTest {
    private static final String CSV = """
        id,discount,price,fee,qty,card,due,ordered,seen,stamp,unix_time,name
        1,0.1,0.10,0.20,3,1234567890123456789,2026-11-01,2026-11-01 00:00:00,2026-10-31 23:30:00+00:00,2026-11-01 08:00:00,1793489400,anna
        2,0.3,100.10,-100.00,2000000000,1234567890123456788,2026-11-30,2026-11-30 23:30:00,2026-11-30 23:30:00+00:00,2026-11-30 18:00:00,1796081400,Banana
        3,0.7,19.99,0.01,0,7,2026-12-01,2026-12-01 00:30:00,2026-11-30 12:00:00+00:00,2026-12-01 08:00:00,1796040000,ba_na%
        4,,,,,,,,,,,
        """;

    private static final String SPARK_TYPES =
            "id int, discount float, price decimal(10,2), fee decimal(10,2), qty int, card bigint, due date, ordered timestamp_ntz, seen timestamp, stamp string, unix_time bigint, name string";

    /** Each filter with its customers, and then with those in Berlin if they are others. */
    private static final String FILTERS = """
        discount <= 0.1                                           | 1
        discount in (0.3, 0.7)                                    | 2 3
        discount * 100 = 70                                       | 3
        price + fee = 0.3                                         | 1
        price + fee = 0.1                                         | 2
        price * qty = 0.3                                         | 1
        price % 0.1 = 0                                           | 1 2
        qty * qty > 10                                            | 2
        qty / 9 >= 1 / 3 and qty / 9 <= 1 / 3                     | 1
            price / 3 * 3 = price                                     | 1 2 3
            qty / 2 = 1.5                                             | 1
        card % 10 = 9                                             | 1
        nullif(qty, 0) is null                                    | 3 4
        case when qty > 0 then price else 0 end > 0.05            | 1 2
        ordered between '2026-11-01' and '2026-11-30'             | 1 2
        ordered between '2026-11-01 00:01' and '2026-11-30'       | 2
        ordered = '2026-11-30'                                    | 2
        ordered > date'2026-11-30'                                | 3
        ordered <= current_date                                   | 1 2
        ordered >= '2026-11-30 23:30'                             | 2 3
        ordered + interval 1 hour > '2026-12-01 00:15'            | 2 3
        date_add(ordered, 1) = '2026-12-01'                       | 2
        coalesce(ordered, '2000-01-01') <= '2026-11-30'           | 1 2 4
        date(ordered) = due                                       | 1 2 3
        due < '2026-11-30 23:59:59'                               | 1 2
        due > current_date - interval 1 day                       | 2 3
        seen between '2026-11-01' and '2026-11-30'                | 2 3   | 1 3
        seen in ('2026-10-31', '2026-12-01')                      | 1     | 2
        month(seen) = 11                                          | 2 3   | 1 3
        seen >= '2026-11-30 13:00'                                | 2     | 2 3
        seen >= timestamp'2026-11-30 13:00:00+01:00'              | 2 3
        stamp between '2026-11-01' and '2026-11-30'               | 1 2
        unix_time between '2026-11-01' and '2026-11-30'           | 2 3   | 1 3
        name like '%a%n%a'                                        | 1 2
        name ilike 'b%n_n%'                                       | 2
        name like '%a!_%a!%' escape '!'                           | 3
        """;

    private static final List<List<String>> ROWS =
            CSV.lines().map(line -> List.of(line.split(",", -1))).toList();

    @ParameterizedTest
    @ValueSource(strings = {"csv", "typed csv", "xlsx", "parquet", "delta", "query", "sqlite", "postgres", "mariadb"})
    void aFilterSelectsTheSameCustomers(String kind) throws IOException {
        source("s", store(kind));
        SoftAssertions softly = new SoftAssertions();
        for (ZoneId zone : Arrays.asList(null, ZoneId.of("Europe/Berlin"))) {
            try (Table table = open(zone)) {
                for (String line : FILTERS.lines().toList()) {
                    List<String> parts = Splitter.on('|').trimResults().splitToList(line);
                    if (zone == null || parts.get(0).matches(".*(seen|unix_time|ordered between).*")) {
                        softly.assertThat(selected(table, parts.get(0)))
                                .as("%s in %s", parts.get(0), zone)
                                .isEqualTo(parts.get(zone == null ? 1 : parts.size() - 1));
                    }
                }
            }
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "timestamp", "date", "sqlite"})
    void withoutAZoneATimeWithAnOffsetCountsOnTheDayThatItSpells(String kind) {
        write("data.csv", "id,at\n1,2026-11-01 20:30:00-05:00\n2,2026-11-01 08:00:00-05:00\n");
        TestDatabase database = TestDatabase.create("sqlite", directory);
        database.execute(
                "create table t (id integer, at timestamp)",
                "insert into t values (1, '2026-11-01 20:30:00-05:00'), (2, '2026-11-01 08:00:00-05:00')");
        source(
                "s",
                kind.equals("sqlite")
                        ? database.source("table: t, key: id")
                        : "{location: data.csv, key: id"
                                + (kind.equals("text") ? "}" : ", types: {at: " + kind + "}}"));
        try (Table unset = open(null);
                Table utc = open(ZoneId.of("UTC"))) {
            assertThat(selected(unset, "at = '2026-11-01'")).isEqualTo("1 2");
            assertThat(selected(unset, "coalesce(at, '2000-01-01') <= '2026-11-01'"))
                    .isEqualTo("1 2");
            assertThat(selected(utc, "at = '2026-11-01'")).isEqualTo("2");
        }
    }

    private Table open(ZoneId zone) {
        Source source = engine.sources().resolve("s");
        return engine.sources().openWhole(new Source("s", source.definition(), source.inputs(), zone));
    }

    /** With any read error after its key. */
    private static String selected(Table table, String where) {
        Filter.Bound filter = Filter.bind(where, table, LocalDate.of(2026, 11, 30));
        return table
                .rows()
                .where(filter.candidates())
                .select(functions.col("id"), filter.readError())
                .collectAsList()
                .stream()
                .map(row -> row.get(0) + Strings.nullToEmpty(row.getString(1)))
                .sorted()
                .collect(joining(" "));
    }

    /** Returns the source's definition. */
    private String store(String kind) throws IOException {
        write("data.csv", CSV);
        return switch (kind) {
            case "csv" -> "{location: data.csv, key: id}";
            case "typed csv" ->
                "{location: data.csv, key: id, types: {discount: double, price: 'decimal(10,2)', qty: integer, due: date, ordered: timestamp, seen: timestamp}}";
            case "query" -> {
                source("typed", store("typed csv"));
                yield "{query: select * from typed, key: id}";
            }
            case "xlsx" -> {
                writeWorkbook();
                yield "{location: data.xlsx, key: id}";
            }
            case "parquet", "delta" -> {
                SPARK.session()
                        .read()
                        .option("header", true)
                        .schema(SPARK_TYPES)
                        .csv(directory.resolve("data.csv").toString())
                        .write()
                        .parquet(directory.resolve("data").toString());
                if (kind.equals("delta")) {
                    writeDeltaLog();
                }
                yield "{location: data, key: id}";
            }
            default -> createTable(TestDatabase.create(kind, directory));
        };
    }

    private void writeWorkbook() throws IOException {
        try (OutputStream out = Files.newOutputStream(directory.resolve("data.xlsx"));
                Workbook book = new Workbook(out, "Test", null)) {
            Worksheet sheet = book.newWorksheet("Customers");
            for (int row = 0; row < ROWS.size(); row++) {
                for (int column = 0; column < ROWS.get(0).size(); column++) {
                    String cell = ROWS.get(row).get(column);
                    if (cell.matches("-?[\\d.]{1,15}")) {
                        sheet.value(row, column, Double.valueOf(cell));
                    } else if (cell.matches("[\\d-]{10}( [\\d:]{8})?")) {
                        sheet.value(
                                row,
                                column,
                                LocalDateTime.parse(
                                        (cell + " 00:00:00").substring(0, 19).replace(' ', 'T')));
                        sheet.style(row, column).format("yyyy-mm-dd hh:mm").set();
                    } else {
                        sheet.value(row, column, cell);
                    }
                }
            }
        }
    }

    private void writeDeltaLog() {
        File file = directory.resolve("data").toFile().listFiles((folder, name) -> name.endsWith(".parquet"))[0];
        write("data/_delta_log/00000000000000000000.json", """
            {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["timestampNtz"], "writerFeatures": ["timestampNtz"]}}
            {"metaData": {"id": "1", "format": {"provider": "parquet", "options": {}}, "schemaString": %s, "partitionColumns": [], "configuration": {}}}
            {"add": {"path": "%s", "partitionValues": {}, "size": %d, "modificationTime": 1, "dataChange": true}}
            """.formatted(
                        Json.write(StructType.fromDDL(SPARK_TYPES).json()), file.getName(), file.length()));
    }

    private static String createTable(TestDatabase database) {
        boolean mariadb = database.kind().equals("mariadb");
        String rows = ROWS.stream()
                .skip(1)
                .map(row -> row.stream()
                        .map(cell -> cell.isEmpty() ? "null" : "'" + cell + "'")
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        database.execute(
                "create table t (id integer, discount " + (mariadb ? "float" : "real")
                        + ", price decimal(10,2), fee decimal(10,2), qty integer, card bigint, due date, "
                        + (mariadb
                                ? "ordered datetime, seen timestamp null"
                                : "ordered timestamp, seen timestamp"
                                        + (database.kind().equals("postgres") ? "tz" : ""))
                        + ", stamp varchar(20), unix_time bigint, name varchar(20))",
                mariadb ? "set time_zone = '+00:00'" : "select 1",
                "insert into t values " + (mariadb ? rows.replace("+00:00", "") : rows));
        return database.source("table: t, key: id");
    }
}
