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
 * A source's definition with the sources that its query reads resolved. A run stores this copy, so later edits of the
 * source do not affect the run.
 *
 * @param name null for a path that was given on the command line
 * @param inputs the sources that its query reads
 * @param zone the time zone that decides the date of an instant; null if the workspace sets no zone
 */
public record Source(
        @JsonProperty("name") @Nullable String name,
        @JsonProperty("definition") SourceDefinition definition,
        @JsonProperty("inputs") List<Source> inputs,
        @JsonProperty("zone") @Nullable ZoneId zone) {
    /** Creates a source with no inputs and no time zone, for work that does not depend on dates. */
    public static Source of(@Nullable String name, SourceDefinition definition) {
        return new Source(name, definition, List.of(), null);
    }

    /** Returns the date of an instant in the source's time zone, or in UTC if no zone is set. */
    public LocalDate dayOf(Instant moment) {
        return LocalDate.ofInstant(moment, requireNonNullElse(zone, ZoneOffset.UTC));
    }

    /** Returns how messages refer to the source, such as "source customers" or a file name. */
    public String title() {
        return name != null
                ? "source " + name
                : places().stream().findFirst().map(Folder::name).orElse("the file");
    }

    /** Returns the source's name or, for an unnamed source, the name of its file or folder. */
    public String label() {
        return name != null ? name : title();
    }

    /** Returns the files and folders that the source and its inputs read, not counting uploads. */
    public List<Folder> places() {
        return Stream.concat(
                        definition.origin() instanceof Origin.Files files
                                ? Stream.of(Folder.at(files.location()))
                                : Stream.<Folder>empty(),
                        inputs.stream().flatMap(input -> input.places().stream()))
                .toList();
    }
}
