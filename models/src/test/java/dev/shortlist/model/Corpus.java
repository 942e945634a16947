package dev.shortlist.model;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Real PMML files with inputs and known answers. They are other people's, so they are read from a path setting. */
public final class Corpus {
    /** One row of cases.tsv. */
    public record Case(Map<String, String> cells) {
        public String get(String column) {
            return cells.get(column);
        }

        public String name() {
            return get("case");
        }

        public Path model() {
            return shared("pmml/models/" + name() + ".pmml");
        }

        public Path input() {
            return shared("pmml/inputs/" + get("input"));
        }

        public Path expected() {
            return shared("pmml/expected/" + get("expected"));
        }

        @Override
        public String toString() {
            return name();
        }
    }

    private Corpus() {}

    /** A file of the shared material. Skips the calling test if -Dshortlist.shared is not set. */
    public static Path shared(String file) {
        String root = System.getProperty("shortlist.shared", "");
        assumeTrue(!root.isEmpty(), "needs -Dshortlist.shared");
        return Path.of(root, file);
    }

    public static List<Case> cases() {
        return table(shared("pmml/cases.tsv")).stream().map(Case::new).toList();
    }

    public static Case named(String name) {
        return cases().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** A CSV or TSV file by column name, read with a parser that the product does not use. */
    public static List<Map<String, String>> table(Path file) {
        char separator = file.toString().endsWith(".tsv") ? '\t' : ',';
        try (var reader = de.siegmar.fastcsv.reader.CsvReader.builder()
                .fieldSeparator(separator)
                .skipEmptyLines(false)
                .ofNamedCsvRecord(file)) {
            return reader.stream().map(row -> row.getFieldsAsMap()).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
