package dev.shortlist.run.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Streams;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.model.RankBy;
import dev.shortlist.registry.NoModel;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.Source;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides a run's result but the data, fixed when the run is asked for.
 *
 * @param segmentName null for data given by its path
 * @param model the model's name; null for a file given by its path, and for a run with no model
 * @param modelTitle how messages refer to the model: {@code bakery@3}, or the file's name
 * @param trial whether anything was given by path or overridden, or a modeler loosened its checks; a campaign takes such a run only by its id
 * @param asOfDate what {@code current_date} means, if not the day on which the run reads its source
 */
@RecordBuilder
public record RunSpec(
        @JsonProperty("segment_name") @Nullable String segmentName,
        @JsonProperty("segment") SegmentDefinition segment,
        @JsonProperty("source") Source source,
        @JsonProperty("model") @Nullable String model,
        @JsonProperty("model_version") @Nullable Integer modelVersion,
        @JsonProperty("model_title") String modelTitle,
        @JsonProperty("sha256") String sha256,
        @JsonProperty("class") @Nullable String classLabel,
        @JsonProperty("output") @Nullable String output,
        @JsonProperty("ascending") boolean ascending,
        @JsonProperty("trial") boolean trial,
        @JsonProperty("options") Options options,
        @JsonProperty("as_of_date") @Nullable LocalDate asOfDate)
        implements RunSpecBuilder.With {
    /**
     * Options for how a run is executed and checked. No option changes a score.
     *
     * @param reference whether to score with JPMML even if the model compiles
     * @param full whether to read everything, even if an earlier run could be built on
     */
    public record Options(
            @JsonProperty("max_rejects") Portion maxRejects,
            @JsonProperty("allow_shrink") boolean allowShrink,
            @JsonProperty("reference") boolean reference,
            @JsonProperty("full") boolean full) {
        public static final Options DEFAULT = new Options(Portion.parse("1%"), false, false, false);

        /** Returns these options with the reject limit replaced if {@code rejects} is not null, and shrinking allowed if {@code shrink} is true. */
        public Options loosened(@Nullable Portion rejects, boolean shrink) {
            return new Options(requireNonNullElse(rejects, maxRejects), allowShrink || shrink, reference, full);
        }

        /** Whether these options can pass a run that {@code other} would fail, by allowing more rejects or a drop in the row count. */
        public boolean isLooserThan(Options other) {
            boolean comparable = maxRejects.percent() == other.maxRejects.percent()
                    || maxRejects.amount().signum() == 0;
            return (allowShrink && !other.allowShrink)
                    || !comparable
                    || maxRejects.amount().compareTo(other.maxRejects.amount()) > 0;
        }

        public static Options read(Fields fields) {
            String engine = fields.checked("engine", name -> {
                if (!name.equals("compiled") && !name.equals("reference")) {
                    throw ShortlistException.invalid(
                            Names.quote(name) + " is not an engine. Choose compiled or reference.");
                }
            });

            return new Options(
                    requireNonNullElse(fields.parsed("max_rejects", Portion::parse), DEFAULT.maxRejects),
                    fields.isSet("allow_shrink"),
                    "reference".equals(engine),
                    fields.isSet("full"));
        }
    }

    /** What {@code current_date} means to a run that reads its source at this moment. */
    public LocalDate today(Instant readAt) {
        return requireNonNullElse(asOfDate, source.dayOf(readAt));
    }

    /** Returns false for a run that only reads its segment, for a campaign with no model. */
    public boolean hasModel() {
        return !sha256.equals(NoModel.SHA256);
    }

    /** Returns the source, segment and model that the run names. What was given by its path is left out. */
    public List<Ref> parts() {
        return Streams.concat(
                        Stream.ofNullable(source.name()).map(Ref::source),
                        Stream.ofNullable(segmentName).map(Ref::segment),
                        Stream.ofNullable(model).map(Ref::model))
                .toList();
    }

    public RankBy rankBy() {
        return new RankBy(classLabel, output, ascending);
    }

    /** The model's name, or else that of its file. */
    public String modelName() {
        return requireNonNullElse(model, modelTitle);
    }

    /** Returns the model's name as REST and {@code --json} show it, which is null for a run with no model. */
    public @Nullable String shownModel() {
        return hasModel() ? modelName() : null;
    }

    /** Returns how messages refer to a model of this name and version, as in {@code bakery@3}, or "no model" if the name is null. */
    public static String titleOf(@Nullable String model, @Nullable Integer version) {
        return requireNonNullElse(model, NoModel.TITLE) + (version == null ? "" : "@" + version);
    }

    /** How messages refer to the rows that are scored. */
    public String rowsTitle() {
        return segmentName != null ? "segment " + segmentName : source.title();
    }

    /** Returns the entity that the source's keys identify, or empty if the keys are row numbers. */
    public Optional<String> keyedEntity() {
        return Optional.ofNullable(source.definition().key())
                .map(key -> source.definition().entity());
    }
}
