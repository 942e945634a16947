package dev.shortlist.engine;

import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.commit.Committer;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.export.Exports;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.Models;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.Runner;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.run.store.SourceState;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.FileConnector;
import dev.shortlist.source.Source;
import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.source.csv.CsvFormat;
import dev.shortlist.source.delta.DeltaConnector;
import dev.shortlist.source.jdbc.JdbcConnector;
import dev.shortlist.source.parquet.ParquetFormat;
import dev.shortlist.source.query.CatalogTableConnector;
import dev.shortlist.source.query.QueryConnector;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The services of one workspace, wired together. Every entry point, such as the command line or the REST API, uses these services. */
public record ScoringEngine(
        Workspace workspace,
        Spark spark,
        Sources sources,
        Definitions<SegmentDefinition> segments,
        Models models,
        Runs runs,
        Runner runner) {
    public static ScoringEngine on(Workspace workspace, Spark spark) {
        Sources sources = new Sources(
                workspace,
                spark,
                List.of(
                        new DeltaConnector(),
                        new FileConnector(workspace.folder(), List.of(new ParquetFormat(), new CsvFormat())),
                        new JdbcConnector(),
                        new QueryConnector(spark),
                        new CatalogTableConnector(spark)));
        Runs runs = new Runs(workspace.catalog(), workspace.folder());
        return new ScoringEngine(
                workspace,
                spark,
                sources,
                SegmentDefinition.in(workspace, sources),
                new Models(workspace.catalog(), new ModelFiles(workspace.folder())),
                runs,
                new Runner(workspace, spark, sources, runs));
    }

    public Pruner pruner() {
        return new Pruner(workspace.catalog(), workspace.folder(), runs, sources.uploads());
    }

    public Exports exports() {
        return new Exports(catalog());
    }

    public Committer committer() {
        return new Committer(workspace, erasures());
    }

    public Erasures erasures() {
        return sources.erasures();
    }

    public Catalog catalog() {
        return workspace.catalog();
    }

    public Folder folder() {
        return workspace.folder();
    }

    /** Returns whether a run's source, as it is defined now, is known to hold the rows that the run read. A database gives no such assurance. */
    public boolean isUnchangedSince(Run run) {
        SourceState then = run.published().source();
        Source source = sourceNow(run);
        if (then == null || then.version() == null || !source.equals(run.spec().source())) {
            return false;
        }
        try (Table table = sources.openWhole(source)) {
            return table.snapshot().version().equals(Optional.of(then.version()));
        }
    }

    /** Returns the current definition of the source that a run read, which may have been edited since the run. */
    public Source sourceNow(Run run) {
        Source scored = run.spec().source();
        return scored.name() == null ? scored : sources.resolve(scored.name());
    }

    public RunSpec resolve(RunRequest request) {
        return request.resolve(sources, segments, models);
    }

    /** Returns stored rows of this workspace as a Dataset, with the key in the column {@code _key}. */
    public Dataset<Row> dataset(StoredRows rows) {
        return rows.dataset(spark.session(), folder());
    }
}
