package dev.shortlist.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.storage.Folder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's definition at one moment, whole: a run keeps this, and is not changed by later edits.
 *
 * @param name null for a path that was given on the command line
 * @param inputs the sources that its query reads
 */
public record Source(
        @JsonProperty("name") @Nullable String name,
        @JsonProperty("definition") SourceDefinition definition,
        @JsonProperty("inputs") List<Source> inputs) {
    /** How messages refer to it. */
    public String title() {
        return name != null
                ? "source " + name
                : places().stream().findFirst().map(Folder::name).orElse("the file");
    }

    /** Its name, or else that of its file or folder. */
    public String label() {
        return name != null ? name : title();
    }

    /** The files and folders that it reads, outside the workspace. */
    public List<Folder> places() {
        return Stream.concat(
                        definition.origin() instanceof Origin.Files files
                                ? Stream.of(Folder.at(files.location()))
                                : Stream.<Folder>empty(),
                        inputs.stream().flatMap(input -> input.places().stream()))
                .toList();
    }
}
