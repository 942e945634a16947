package dev.shortlist.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Small synthetic files and models, each with one trait of those that people really have, and the right list for it. */
class CasesTest {
    private static final Path CASES = SparkSubmit.ROOT.resolve("api/src/test/cases");

    @TempDir
    Path directory;

    static Stream<Arguments> cases() throws IOException {
        return Files.readAllLines(CASES.resolve("cases.tsv")).stream()
                .skip(1)
                .map(line -> Arguments.of((Object[]) Arrays.copyOf(line.split("\t", -1), 4)));
    }

    /** @param refusal what a message must match, if that is right too */
    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void eachGivesItsListOrItsRefusal(String name, String flags, String scores, String refusal) throws IOException {
        Path data = Stream.of("data", "data.csv", "data.parquet", "data.xlsx")
                .map(CASES.resolve(name)::resolve)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        Path out = directory.resolve("out.csv");
        List<Object> command = new ArrayList<>(List.of(
                "score", "--data", data, "--key", "id", "--model", data.resolveSibling("model.pmml"), "--out", out));
        Pattern.compile("\"([^\"]*)\"|\\S+")
                .matcher(flags)
                .results()
                .forEach(flag -> command.add(requireNonNullElse(flag.group(1), flag.group())));

        Cli.Result result = new Cli(directory.resolve("workspace")).run(command.toArray());

        if (scores.isEmpty() || (!refusal.isEmpty() && result.status() != 0)) {
            assertThat(result.status()).as(result.err()).isEqualTo(2);
            assertThat(result.err()).containsPattern(refusal);
            return;
        }
        assertThat(result.status()).as(result.err()).isZero();
        Map<String, String> listed = Files.readAllLines(out).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .collect(Collectors.toMap(row -> row[0], row -> row[1]));
        Map<String, String> expected =
                Splitter.on(' ').withKeyValueSeparator('=').split(scores);
        assertThat(listed.keySet()).isEqualTo(expected.keySet());
        Maps.filterValues(expected, score -> !score.equals("*"))
                .forEach((key, score) -> assertThat(Double.parseDouble(listed.get(key)))
                        .isCloseTo(Double.parseDouble(score), within(5e-5)));
        assertThat(out).content().doesNotContain("E7");
    }
}
