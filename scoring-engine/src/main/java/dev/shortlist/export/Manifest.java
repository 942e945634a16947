package dev.shortlist.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the files of a list. The manifest is written last, so its presence tells a consumer that the files are complete. */
public record Manifest(
        @JsonUnwrapped Subject subject,
        @JsonProperty("files") List<WrittenFile> files) {

    /**
     * Identifies the campaign or other subject that a list belongs to.
     *
     * @param name the name of the campaign or other subject, which may be used in file names
     * @param release the release's id; both this and the send date are null for a list that is not from a release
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
