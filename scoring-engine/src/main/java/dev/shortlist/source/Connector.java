package dev.shortlist.source;

import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * A kind of source. It gives a {@link Table}, whose rows say how they are cut into pieces and read, and whose
 * {@link SourceSnapshot} says which state of the source they show. {@code ScoringEngine} lists the connectors.
 */
public interface Connector {
    /** What a table is opened for, which decides how a database is cut into pieces. */
    enum Purpose {
        /** A run, which starts only so many pieces at once. */
        RUN,

        /** A query over sources, a feed or outcomes, where Spark starts as many pieces as it likes. */
        FULL_SCAN
    }

    /**
     * @param sources opens the sources that this one reads
     * @param snapshots those to read, as {@link SourceSnapshot#ids} gave them; other tables are read as they are now
     */
    record Context(SparkSession session, Purpose purpose, Sources sources, Map<String, SnapshotId> snapshots) {}

    boolean accepts(SourceDefinition source);

    Table open(Source source, Context context);
}
