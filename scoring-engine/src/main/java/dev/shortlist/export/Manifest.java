package dev.shortlist.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the files of a list hold. It is written last, so whoever finds it can take the files. */
public record Manifest(
        @JsonUnwrapped Subject subject,
        @JsonProperty("files") List<WrittenFile> files) {

    /**
     * Whose list it is.
     *
     * @param name the campaign's, or what else the list is of; it can be part of a file's name
     * @param release null, like the send date, unless it is a release's
     */
    public record Subject(
            @JsonProperty("name") String name,
            @JsonProperty("release") @Nullable Long release,
            @JsonProperty("date") @Nullable LocalDate date) {
        public Subject(String name) {
            this(name, null, null);
        }
    }

    byte[] bytes() {
        return (Json.tree(this).toPrettyString() + "\n").getBytes(UTF_8);
    }
}
