package dev.shortlist.source.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CustomerRowsTest extends EngineTest {
    private static final List<String> NOTES = List.of(
            "plain", "", "\"a, b\"", "\"two\nlines\"", "\"\r\n\r\n\"", "\" say \"\"K1\"\"\rK2,x\n \"", " \"\n\" ", "é");
    private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");

    @Test
    void removingRowsLeavesEveryOtherByteAsItWas() throws IOException {
        SourceDefinition source =
                yaml("{location: rows.csv, key: id}", fields -> SourceDefinition.read(fields, directory));
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            String end = LINE_ENDS.get(seed % 3);
            StringBuilder all = new StringBuilder((random.nextBoolean() ? "\ufeff" : "")
                    + (random.nextBoolean() ? "A title" + end + end : "") + "note,id,more" + end);
            StringBuilder kept = new StringBuilder(all);
            Set<String> gone = new HashSet<>();
            for (int row = 1; row <= 20; row++) {
                String text = NOTES.get(random.nextInt(NOTES.size())) + ",K" + row + ","
                        + NOTES.get(random.nextInt(NOTES.size())) + (row == 20 && random.nextBoolean() ? "" : end);
                all.append(text);
                if (random.nextInt(3) == 0) {
                    gone.add("K" + row);
                } else {
                    kept.append(text);
                }
                if (row < 20 && random.nextInt(5) == 0) {
                    all.append(end);
                    kept.append(end);
                }
            }
            Path file = Files.writeString(directory.resolve("rows.csv"), all);
            assertThat(new CustomerRows(Folder.at(file.toString()), source, List.of(), gone::contains)
                            .remove(Runnable::run, removed -> {}))
                    .isEqualTo(gone.size());
            assertThat(Files.readString(file)).as("seed %s", seed).isEqualTo(kept.toString());
        }
    }

    @Test
    void aRemovalThatAnotherOvertakesLosesNoOtherLineAndBringsNoneBack() throws IOException {
        Path file = Files.writeString(directory.resolve("rows.csv"), "age,id\n30,1\n31,2\n32,3\n2,4,more\n5,oops,2\n");
        SourceDefinition source =
                yaml("{location: rows.csv, key: id}", fields -> SourceDefinition.read(fields, directory));
        Function<String, CustomerRows> rows =
                key -> new CustomerRows(Folder.at(file.toString()), source, List.of(), key::equals);
        assertThat(rows.apply("2")
                        .remove(
                                action -> {
                                    rows.apply("1").remove(Runnable::run, removed -> {});
                                    action.run();
                                },
                                removed -> {}))
                .isEqualTo(2);
        assertThat(file).hasContent("age,id\n32,3\n2,4,more\n");
    }
}
