package dev.shortlist.run.rank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.store.Run;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTest extends EngineTest {
    private record Customer(String key, double score) {}

    /** The XXH64 of lz4-java, which the product does not use. */
    private static long hash(String key) {
        byte[] text = key.getBytes(UTF_8);
        return XXHashFactory.safeInstance().hash64().hash(text, 0, text.length, 0x53484f52544c4953L);
    }

    @BeforeEach
    void useUsualSettings() {
        generateCode();
    }

    @Test
    void theHashIsXxh64OfTheKeysText() {
        assertThat(Keys.hash("", 0)).isEqualTo(0xef46db3751d8e999L);
        assertThat(Keys.hash("abc", 0)).isEqualTo(0x44bc2cf5ad770999L);
        for (long number : new long[] {0, 7, -7, 123, Long.MAX_VALUE, Long.MIN_VALUE}) {
            assertThat(new Keys().hash(number, Keys.TIE_SEED)).isEqualTo(hash(Long.toString(number)));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void theListIsThatOfAPlainSortWhateverTheTiesRowOrderAndPieces(long seed) {
        Random random = new Random(seed * 7919);
        int distinctScores = List.of(1, 2, 7, 1000, 1_000_000).get((int) seed % 5);
        boolean text = seed % 3 == 0;
        boolean ascending = seed % 4 == 0;
        List<Customer> customers = new ArrayList<>(random.longs(-5000, 5000)
                .distinct()
                .limit(1 + random.nextInt(2500))
                .mapToObj(key -> new Customer(
                        text ? "é" + key : Long.toString(key),
                        (random.nextInt(distinctScores) - distinctScores / 2) / 8.0))
                .toList());
        Comparator<Customer> byScore =
                Comparator.comparingDouble(customer -> ascending ? customer.score : -customer.score);
        List<Customer> expected = customers.stream()
                .sorted(byScore.thenComparingLong(customer -> hash(customer.key)))
                .toList();

        engine.models().adding("m", new RankOverrides(null, null, ascending)).add(ModelFile.of(Pmml.sumOf("x")));
        for (String format : List.of("csv", "parquet")) {
            Collections.shuffle(customers, random);
            int pieces = 1 + random.nextInt(9);
            if (format.equals("csv")) {
                List<List<Customer>> files = Lists.partition(customers, customers.size() / pieces + 1);
                IntStream.range(0, files.size())
                        .forEach(i -> write(
                                "csv/" + i + ".csv",
                                "id,x\n"
                                        + files.get(i).stream()
                                                .map(customer -> customer.key + "," + customer.score)
                                                .collect(joining("\n"))));
            } else {
                SPARK.session()
                        .createDataFrame(
                                customers.stream()
                                        .map(customer -> RowFactory.create(
                                                text ? customer.key : (Object) Long.valueOf(customer.key),
                                                customer.score))
                                        .toList(),
                                StructType.fromDDL(text ? "id string, x double" : "id long, x double"))
                        .repartition(pieces)
                        .write()
                        .parquet(directory.resolve(format).toString());
            }
            Run run = scoreByX("{location: " + format + ", key: id}", "", "");
            List<List<Object>> rows = rows(run);
            assertThat(rows.stream().map(row -> new Customer(row.get(0).toString(), (Double) row.get(1))))
                    .containsExactlyElementsOf(expected);
            assertThat(rows.stream().map(row -> row.get(2)))
                    .containsExactlyElementsOf(
                            LongStream.rangeClosed(1, expected.size()).boxed().toList());
            checkLookUps(run.scores(engine.folder()), expected, random);
            checkDistribution(
                    run.distribution(), expected.stream().map(Customer::score).toList());
        }
    }

    private static void checkLookUps(Scores scores, List<Customer> expected, Random random) {
        int index = random.nextInt(expected.size());
        assertThat(scores.find(expected.get(index).key).orElseThrow()[Scores.RANK])
                .isEqualTo(index + 1L);
        assertThat(scores.find("0" + expected.get(index).key)).isEmpty();
        List<String> page = new ArrayList<>();
        scores.forRanks(index + 1L, index + 400L, row -> page.add(row[0].toString()));
        assertThat(page)
                .containsExactlyElementsOf(expected.stream()
                        .skip(index)
                        .limit(400)
                        .map(Customer::key)
                        .toList());
    }

    private static void checkDistribution(Distribution distribution, List<Double> scores) {
        assertThat(distribution.percentiles())
                .hasSize(100)
                .allSatisfy(point -> assertThat(point.score())
                        .isEqualTo(scores.get((scores.size() * point.percentile() + 99) / 100 - 1)));
        assertThat(distribution.histogram())
                .allSatisfy(bin -> assertThat(bin.count())
                        .isEqualTo(scores.stream()
                                .filter(score ->
                                        score >= bin.from() && (score < bin.to() || bin.to() == distribution.max()))
                                .count()));
        assertThat(distribution.deciles()).allSatisfy(decile -> {
            List<Double> part = scores.subList(
                    (scores.size() * (decile.decile() - 1) + 9) / 10, (scores.size() * decile.decile() + 9) / 10);
            assertThat(List.of(decile.count(), decile.best(), decile.worst()))
                    .containsExactly((long) part.size(), part.get(0), part.get(part.size() - 1));
            assertThat(decile.mean())
                    .isCloseTo(
                            part.stream().mapToDouble(score -> score).average().orElseThrow(), within(1e-6));
        });
    }

    @Test
    void equalScoresAndHashesAreOrderedByTheBytesOfTheKeysText() {
        Field key = new Field("id", Field.Type.INTEGER);
        Block block = new Block();
        for (long id = 40; id > 0; id--) {
            int at = StagedRecords.start(block, 5, 5);
            block.addCell(id);
            StagedRecords.finish(block, at);
        }
        assertThat(Arrays.stream(RecordSort.positionsInOrder(block, key))
                        .mapToObj(at -> StagedRecords.key(block.bytes(), at, key)))
                .hasSize(40)
                .isSorted();
    }

    @ParameterizedTest
    @CsvSource({"7%,100,7", "10%,101,11", "30%,1899,570", "0.1%,1,1", "100%,3,3", "14.3%,1000,143", "5000,10,5000"})
    void aPortionIsExact(String portion, long total, long expected) {
        assertThat(Portion.parse(portion).of(total)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1000, Integer.MAX_VALUE})
    void aRangeOfManyGroupsComesOutInOrder(int distinctScores) {
        Random random = new Random(distinctScores);
        long[] orders = random.longs(Math.min(distinctScores, 50_000)).toArray();
        List<long[]> places = Stream.generate(
                        () -> new long[] {orders[random.nextInt(orders.length)] ^ random.nextInt(2), random.nextLong()})
                .limit(200_000)
                .toList();
        List<byte[]> blocks = Lists.partition(places, 70_000).stream()
                .map(some -> {
                    Block block = new Block();
                    block.addLong(0);
                    some.forEach(place -> StagedRecords.start(block, place[0], place[1]));
                    return block.toArray();
                })
                .toList();
        SortedRecords sorted = new SortedRecords(blocks, new Field("id", Field.Type.INTEGER));
        LongStream.Builder hashes = LongStream.builder();
        while (sorted.hasNext()) {
            sorted.visitNext((records, at) -> hashes.add(StagedRecords.hash(records, at)));
        }
        assertThat(hashes.build().toArray())
                .isEqualTo(places.stream()
                        .sorted(Arrays::compare)
                        .mapToLong(place -> place[1])
                        .toArray());
    }

    @Test
    void aScoreOnTheEdgeOfABinIsInTheBinThatItStarts() {
        DistributionBuilder builder = new DistributionBuilder(21, 0, 1);
        IntStream.rangeClosed(0, 20).forEach(step -> builder.add(step + 1, (20 - step) / 20.0));
        assertThat(builder.distribution().histogram())
                .allSatisfy(bin -> assertThat(bin.count()).isEqualTo(bin.to() == 1 ? 2 : 1));
    }
}
