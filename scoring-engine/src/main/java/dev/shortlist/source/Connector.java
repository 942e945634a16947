package dev.shortlist.source;

import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Opens one kind of source as a {@link Table}. The table's rows define how they are split into pieces and read, and its
 * {@link SourceSnapshot} identifies the state of the source that they show. {@code ScoringEngine} lists the connectors.
 */
public interface Connector {
    /** What a table is opened for, which decides how a database is cut into pieces. */
    enum Purpose {
        /** A scoring run, which limits how many pieces are read at once. */
        RUN,

        /** A read for a query over sources, a feed or outcomes, in which nothing limits how many pieces Spark reads at once. */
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
