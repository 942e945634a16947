package dev.shortlist.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.shortlist.Problems;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.NoModel;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Sources;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run as a user asks for it.
 *
 * @param segment the segment's name; null if {@code data} and {@code where} define the rows instead
 * @param model a reference such as {@code bakery@3}, or the name of {@code modelFile}; null to read the segment and score nothing
 * @param asOf what {@code current_date} is to mean; null for today
 */
public record RunRequest(
        @Nullable String segment,
        @Nullable SourceDefinition data,
        @Nullable String where,
        List<String> keep,
        Map<String, String> map,
        @Nullable String model,
        @Nullable ModelFile modelFile,
        RankOverrides ranking,
        RunSpec.Options options,
        @Nullable LocalDate asOf) {
    /** A named segment and model, as they are defined. */
    public static RunRequest of(String segment, @Nullable String model, RunSpec.Options options) {
        return new RunRequest(segment, null, null, List.of(), Map.of(), model, null, RankOverrides.NONE, options, null);
    }

    /** Resolves the segment, source and model names now, so that later changes to their definitions do not affect the run. */
    public RunSpec resolve(Sources sources, Definitions<SegmentDefinition> segments, Models models) {
        Problems problems = new Problems();
        SegmentDefinition defined = segment == null ? null : problems.attempt(() -> segments.get(segment));
        ModelVersion version = modelFile != null || model == null
                ? null
                : problems.attempt(() -> models.resolve(requireNonNull(model)));

        problems.throwIfAny();
        if (modelFile != null) {
            models.files().store(modelFile);
        }
        SegmentDefinition base = defined != null ? defined : new SegmentDefinition("", where, List.of(), Map.of());
        Map<String, String> mapping = new LinkedHashMap<>(base.map());
        mapping.putAll(map);
        SegmentDefinition used = new SegmentDefinition(
                base.source(),
                base.where(),
                Stream.concat(base.keep().stream(), keep.stream()).distinct().toList(),
                mapping);
        RankBy stored = version == null ? RankBy.DEFAULT : version.rankBy();
        RankBy rankBy = ranking.over(stored);
        boolean trial =
                defined == null || modelFile != null || !used.equals(defined) || !rankBy.equals(stored) || asOf != null;
        Source source = defined != null ? sources.resolve(defined.source()) : sources.unnamed(requireNonNull(data));
        return new RunSpec(
                segment,
                used,
                asOf == null ? source : AsOf.source(source, asOf),
                version == null ? null : version.name(),
                version == null ? null : version.version(),
                version == null ? requireNonNullElse(model, NoModel.TITLE) : version.toString(),
                version != null
                        ? version.sha256()
                        : modelFile != null ? modelFile.model().sha256() : NoModel.SHA256,
                rankBy.classLabel(),
                rankBy.output(),
                rankBy.ascending(),
                trial,
                options,
                asOf);
    }
}
