package dev.shortlist.source.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.SourcePreview;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as other tools write them, made with Parquet's own example writer. */
public class ParquetKindsTest extends EngineTest {
    private static final String FOLDER = "{location: data, key: id}";
    private static final UUID KEY = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");

    /** @param rows each cell as the class of its physical type */
    public static void write(Path file, String columns, Object[]... rows) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
        Files.createDirectories(file.getParent());
        try (ParquetWriter<Group> out = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .build()) {
            for (Object[] row : rows) {
                Group group = new SimpleGroup(schema);
                for (int i = 0; i < row.length; i++) {
                    if (row[i] instanceof Long number) {
                        group.add(i, number);
                    } else if (row[i] instanceof Integer number) {
                        group.add(i, number);
                    } else if (row[i] instanceof Double number) {
                        group.add(i, number);
                    } else if (row[i] instanceof Float number) {
                        group.add(i, number);
                    } else if (row[i] != null) {
                        group.add(
                                i,
                                Binary.fromConstantByteArray(
                                        row[i] instanceof byte[] bytes
                                                ? bytes
                                                : row[i].toString().getBytes(UTF_8)));
                    }
                }
                out.write(group);
            }
        }
    }

    private void file(String name, String columns, Object... row) throws IOException {
        write(directory.resolve("data/" + name), columns, row);
    }

    @BeforeEach
    void useUsualSettings() {
        generateCode();
    }

    @Test
    void theCommonForeignTypesCanBeUsedAndNoOtherBlocksTheFile() throws IOException {
        file(
                "a.parquet",
                "required fixed_len_byte_array(16) id (UUID); required double x; required int64 seen (TIMESTAMP(NANOS,false)); required binary tier;"
                        + "required int64 opens (TIME(NANOS,false)); required fixed_len_byte_array(2) half (FLOAT16); required fixed_len_byte_array(12) gap (INTERVAL); required binary photo;",
                ByteBuffer.allocate(16)
                        .putLong(KEY.getMostSignificantBits())
                        .putLong(KEY.getLeastSignificantBits())
                        .array(),
                1.5,
                -1500L,
                "gold",
                5L,
                new byte[2],
                new byte[12],
                new byte[] {-1});

        assertThat(rows(scoreByX(FOLDER, "where: \"tier = 'gold' and year(seen) = 1969\", keep: [seen, tier]", "")))
                .containsExactly(List.of(KEY.toString(), 1.5, 1L, Instant.EPOCH.minusNanos(2000), "gold"));
        assertThat(scoreByX(FOLDER, "keep: [opens]", "").failure().message())
                .contains("a.parquet", "\"opens\"", "TIME");
        assertThat(scoreByX(FOLDER, "keep: [photo]", "").failure().message()).contains("\"photo\"", "not UTF-8");
        assertThat(new SourcePreview(engine.sources()).sample("s").rows().get(0))
                .startsWith(KEY.toString(), "1.5");
    }

    @Test
    void filesMayDifferInWidthOrBeAllNull() throws IOException {
        file(
                "a.parquet",
                "optional int32 id; optional int64 x; optional double note; optional int32 price (DECIMAL(4,2));",
                1,
                10L,
                null,
                150);
        file(
                "b.parquet",
                "optional double id; optional float x; optional binary note (STRING); optional int64 price (DECIMAL(12,3));",
                12345678.0,
                20.5f,
                "b",
                2125L);
        file(
                "deep/er/c",
                "optional int64 id; optional double x; optional int32 note; optional int32 price;",
                3L,
                30.0,
                null,
                7);
        Stream.of("README", "notes.txt", "manifest", "c.csv.metadata", "deep_$folder$", "schema.json")
                .forEach(stray -> write("data/" + stray, "no data"));

        assertThat(rows(scoreByX(FOLDER, "keep: [note, price]", "")))
                .containsExactly(
                        Arrays.asList(3L, 30.0, 1L, null, new BigDecimal("7.000")),
                        List.of(12345678L, 20.5, 2L, "b", new BigDecimal("2.125")),
                        Arrays.asList(1L, 10.0, 3L, null, new BigDecimal("1.500")));

        file(
                "d.parquet",
                "optional int64 id; optional double x; optional int32 note; optional int32 price;",
                4L,
                40.0,
                5,
                7);
        assertThat(run("").failure().message()).contains("d.parquet", "\"note\"", "holds int", "hold string");
        assertThat(keys(scoreByX(FOLDER, "", ""))).hasSize(4);
    }

    @Test
    void filesThatDifferAreStillScoredOnlyOnceAndPrunedByPartition() throws IOException {
        file("day=1/a.parquet", "optional int32 id; optional int32 x; optional binary day (STRING);", 1, 1, "1");
        file("day=2/b.parquet", "optional double id; optional double x;", 2.0, 2.0);
        file("day=0/lacks-x.parquet", "optional int32 id;", 9);
        scoreByX(FOLDER, "where: day <> '0'", "");
        file("day=3/c.parquet", "optional int32 id; optional int64 x;", 3, 3L);

        Run next = run("");

        assertThat(keys(next)).containsExactly("3", "2", "1");
        assertThat(next.published().lineage().increment().rescored()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.txt", "shipping_manifest.csv", "late.csv.done", "optouts.json"})
    void aFileThatMayBeDataIsNeverPassedOver(String name) throws IOException {
        file("a.parquet", "optional int32 id; optional int32 x;", 1, 1);
        write("data/" + name, "id,x\n2,2\n");

        assertThat(scoreByX(FOLDER, "", "").failure().message()).contains(name);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1.5, 9007199254740992.0, Double.POSITIVE_INFINITY})
    void aDoubleThatIsNoExactWholeNumberIsNoKey(double key) throws IOException {
        file("a.parquet", "optional double id; optional int32 x;", key, 1);

        assertThat(scoreByX(FOLDER, "", "").failure().message()).contains("can match nobody");
    }

    @Test
    void aKeyThatOneFileHoldsAsAFloatIsOnlyAsExactAsThat() throws IOException {
        file("a.parquet", "optional float id; optional int32 x;", 0x1p24f, 1);
        file("b.parquet", "optional int64 id; optional int32 x;", 1L, 1);
        assertThat(scoreByX(FOLDER, "", "").failure().message()).contains("can match nobody");
    }

    @Test
    void aFileThatIsCutShortIsNotLostWithThoseThatAFilterRulesOut() throws IOException {
        file("a.parquet", "optional int32 id; optional int32 x; optional int32 tier;", 1, 1, null);
        file("b.parquet", "optional int32 id; optional int32 x; optional binary tier (STRING);", 2, 2, "gold");
        write("data/c.parquet", Arrays.copyOf(Files.readAllBytes(directory.resolve("data/b.parquet")), 100));
        assertThat(scoreByX(FOLDER, "where: tier = 'gold'", "").failure().message())
                .contains("c.parquet", "cut short");
    }
}
