package dev.shortlist.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's definition at one moment, whole: a run keeps this, and is not changed by later edits.
 *
 * @param name null for a path that was given on the command line
 * @param inputs the sources that its query reads
 * @param zone the one that decides the day of an instant; null if the workspace sets none
 */
public record Source(
        @JsonProperty("name") @Nullable String name,
        @JsonProperty("definition") SourceDefinition definition,
        @JsonProperty("inputs") List<Source> inputs,
        @JsonProperty("zone") @Nullable ZoneId zone) {
    /** A source that reads no other, for work in which days do not matter. */
    public static Source of(@Nullable String name, SourceDefinition definition) {
        return new Source(name, definition, List.of(), null);
    }

    /** The day of an instant in its zone. */
    public LocalDate dayOf(Instant moment) {
        return LocalDate.ofInstant(moment, requireNonNullElse(zone, ZoneOffset.UTC));
    }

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
