package dev.shortlist.campaign.profile;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.release.ReleaseCandidates;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.reasons.RunReasons;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Makes an {@link AudienceProfile}. The counts cover every customer; only the choice of bins comes from a sample. */
public record Profiler(ScoringEngine engine) {
    private static final int SAMPLE_ROWS = 10_000;
    private static final String IN_TOP = "_in_top";

    public AudienceProfile ofTop(Run run, Portion top) {
        try (Candidates candidates = new Candidates(engine, run)) {
            Column inTop = functions.col("rank").leq(Cut.size(run.scores(engine.folder()), top));
            return profile(candidates, candidates.table().rows().withColumn(IN_TOP, inTop), null, List.of(run.id()));
        }
    }

    /** Profiles the customers that the release contacts against the rest of its run. */
    public AudienceProfile ofRelease(Release release) {
        if (release.pruned()) {
            throw ShortlistException.conflict("Release " + release.id()
                    + " has been pruned down to its contact history, which has no kept columns.");
        }
        try (Candidates candidates = ReleaseCandidates.of(engine, release)) {
            Dataset<Row> audience = release.addressees()
                    .dataset(engine)
                    .select(functions.col("rank"), functions.lit(true).as(IN_TOP));
            Dataset<Row> marked = candidates.table().rows().join(audience, "rank", "left");
            return profile(candidates, marked, release.id(), release.frozen().runs());
        }
    }

    private AudienceProfile profile(
            Candidates candidates, Dataset<Row> marked, @Nullable Long release, List<Long> runs) {
        Table table = candidates.table();
        Column present = Spark.column(table.requireKey()).isNotNull();
        List<String> kept = candidates.rows().fields().stream()
                .skip(Scores.FIRST_KEPT)
                .map(Field::name)
                .toList();
        long sampleEvery = candidates.count() / SAMPLE_ROWS + 1;
        List<Row> sample = table.rows()
                .where(present.and(functions.col("rank").mod(sampleEvery).equalTo(0)))
                .select(kept.stream()
                        .map(column -> Table.asText(ColumnBins.valuesOf(table, column), table.type(column)))
                        .toArray(Column[]::new))
                .collectAsList();
        List<ColumnBins> bins = IntStream.range(0, kept.size())
                .mapToObj(i -> ColumnBins.of(table, kept.get(i), textsAt(i, sample)))
                .toList();

        // One more column, with one bin, counts everyone.
        Column inTop = functions.col(IN_TOP).eqNullSafe(true);
        Column[] binNumbers = Stream.concat(bins.stream().map(ColumnBins::number), Stream.of(functions.lit(0)))
                .toArray(Column[]::new);
        List<Row> counts = marked.where(present)
                .select(inTop.as(IN_TOP), functions.posexplode(functions.array(binNumbers)))
                .groupBy("pos", "col")
                .agg(functions.count_if(inTop), functions.count_if(functions.not(inTop)))
                .orderBy("pos", "col")
                .collectAsList();
        Row all = counts.isEmpty() ? RowFactory.create(0, 0, 0L, 0L) : counts.get(counts.size() - 1);
        if (all.getLong(2) == 0 || all.getLong(3) == 0) {
            throw ShortlistException.invalid("The audience is " + (all.getLong(2) == 0 ? "nobody" : "everybody")
                    + " in the run, so there are no two groups to compare. Profile only a part of the run.");
        }

        List<String> warnings = new ArrayList<>();
        if (kept.isEmpty()) {
            warnings.add("The run kept no columns to compare. List some under keep in the segment, and score again.");
        }
        List<AudienceProfile.KeptColumn> columns = IntStream.range(0, kept.size())
                .mapToObj(i -> new AudienceProfile.KeptColumn(
                        kept.get(i),
                        counts.stream()
                                .filter(row -> row.getInt(0) == i)
                                .map(row -> value(bins.get(i).labels().get(row.getInt(1)), row, all))
                                .toList()))
                .toList();
        List<RunReasons.Driver> inputs = runs.stream()
                .map(engine.runs()::get)
                .filter(run -> run.spec().hasModel())
                .flatMap(run -> drivers(run, warnings).stream())
                .toList();
        return new AudienceProfile(
                candidates.run().id(), release, all.getLong(2), all.getLong(3), columns, inputs, warnings);
    }

    private static List<String> textsAt(int column, List<Row> rows) {
        return rows.stream()
                .map(row -> row.getString(column))
                .filter(Objects::nonNull)
                .toList();
    }

    private static AudienceProfile.Value value(String label, Row counts, Row all) {
        double topShare = (double) counts.getLong(2) / all.getLong(2);
        double restShare = (double) counts.getLong(3) / all.getLong(3);
        Double index = restShare == 0 ? null : 100 * topShare / restShare;
        return new AudienceProfile.Value(label, counts.getLong(2), counts.getLong(3), topShare, restShare, index);
    }

    private List<RunReasons.Driver> drivers(Run run, List<String> warnings) {
        try {
            return new RunReasons(engine, run).drivers();
        } catch (ShortlistException e) {
            if (e.code() != ShortlistException.Code.CONFLICT) {
                throw e;
            }
            warnings.add(e.getMessage());
            return List.of();
        }
    }
}
