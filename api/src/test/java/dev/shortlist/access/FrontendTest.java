package dev.shortlist.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.Remedy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FrontendTest {
    @Test
    void everyControlThatARemedyNamesIsOnAPageUnderThatLabel() throws IOException {
        StringBuilder pages = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("shortlist.root"), "api/src/main/jte"))) {
            for (Path page : files.filter(Files::isRegularFile).toList()) {
                pages.append(Files.readString(page));
            }
        }
        Frontend.CONTROLS.forEach((key, label) -> assertThat(pages.toString())
                .containsPattern(Pattern.quote(label) + "\", name = \"(schedule[.])?" + key));
    }

    @Test
    void aRemedyIsWordedForTheWayIn() {
        assertThat(Stream.of(Frontend.values()).map(frontend -> frontend.word(Remedy.flag("allow_shrink"))))
                .containsExactly(
                        "pass --allow-shrink", "set allow_shrink to true", "tick \"The segment has really shrunk\"");
    }
}
