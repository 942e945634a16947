package dev.shortlist.source;

import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Opens one kind of source as a {@link Table}. The table's rows define how they are split into partitions (pieces) and
 * read, and its {@link SourceSnapshot} identifies the state of the source that they show. {@code ScoringEngine} lists
 * the connectors.
 */
public interface Connector {
    /** What a table is opened for, which decides how a database is split into partitions. */
    enum Purpose {
        /** A scoring run, which limits how many partitions are read at once. */
        RUN,

        /** A read outside scoring, as of a query's inputs, an opt-out table or campaign outcomes, with no limit on how many partitions are read at once. */
        FULL_SCAN
    }

    /**
     * @param sources opens the sources that this one reads
     * @param snapshots the snapshots to read, from {@link SourceSnapshot#ids}; a table that is not listed is read in its current state
     */
    record Context(SparkSession session, Purpose purpose, Sources sources, Map<String, SnapshotId> snapshots) {}

    boolean accepts(SourceDefinition source);

    Table open(Source source, Context context);
}
