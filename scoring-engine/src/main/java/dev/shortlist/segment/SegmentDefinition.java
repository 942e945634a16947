package dev.shortlist.segment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Fields;
import dev.shortlist.source.Sources;
import dev.shortlist.storage.StoredRows;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a source to score.
 *
 * @param keep the columns, or further outputs of the model, to store beside the scores
 * @param map maps a model input to the column that feeds it, where their names differ
 */
public record SegmentDefinition(
        @JsonProperty("source") String source,
        @JsonProperty("where") @Nullable String where,
        @JsonProperty("keep") List<String> keep,
        @JsonProperty("map") Map<String, String> map) {
    /** The prefix that marks a name in {@code keep} as a model output, even if the source has a column of that name. */
    public static final String OUTPUT_PREFIX = "model.";

    /** The columns that every run stores, whose names no kept column may have. */
    public static final List<String> RESERVED = List.of("score", "rank", StoredRows.KEY);

    /** The names in {@code keep} (to store beside the scores) that are not marked as outputs of the model. */
    public List<String> keptColumns() {
        return keep.stream().filter(name -> !name.startsWith(OUTPUT_PREFIX)).toList();
    }

    /** @param sources the names of the existing sources, one of which the segment must name */
    public static SegmentDefinition read(Fields fields, Collection<String> sources) {
        String source = fields.required("source");
        fields.checked("source", name -> Ref.source(name).requireAmong(sources));
        String where = fields.checked("where", Filter::parse);
        List<String> keep = requireNonNullElse(fields.texts("keep"), List.of());
        keep.stream()
                .filter(name -> RESERVED.contains(name.toLowerCase(Locale.ROOT)))
                .forEach(
                        name -> fields.problem(
                                "keep",
                                "a run has a column " + Names.quote(name)
                                        + " of its own, so another of that name cannot be kept. Leave it out, or rename it in the source."));
        return new SegmentDefinition(source, where, keep, fields.textsByName("map"));
    }

    /** The segments of a workspace. */
    public static Definitions<SegmentDefinition> in(Workspace workspace, Sources sources) {
        return new Definitions<>(
                workspace.catalog(),
                "segment",
                SegmentDefinition.class,
                (name, segment) -> List.of(
                        Ref.source(sources.definitions().entry(segment.source).name())));
    }
}
