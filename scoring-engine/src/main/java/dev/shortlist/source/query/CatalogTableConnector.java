package dev.shortlist.source.query;

import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.SnapshotId;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Opens a table of Spark's own catalog. An Iceberg table is read in one snapshot, using the cluster's Iceberg runtime. */
public record CatalogTableConnector(Spark spark) implements Connector {

    /** Matches a table name that selects an Iceberg branch, tag or past snapshot, for which Iceberg does not report the snapshot ID. */
    private static final Pattern OTHER_STATE =
            Pattern.compile("(?i).*[.]`?(branch|tag|snapshot_id|at_timestamp)_[^.]*");

    @Override
    public boolean accepts(SourceDefinition source) {
        return source.origin() instanceof Origin.CatalogTable;
    }

    @Override
    public Table open(Source source, Context context) {
        source.definition().values().requireNoTypes(source.title());
        String name = ((Origin.CatalogTable) source.definition().origin()).table();
        SparkSession session = QueryConnector.sessionFor(spark, context);
        try {
            SnapshotId earlier = context.snapshots().get(source.label());
            if (earlier != null) {
                return inSnapshot(source, earlier, earlierRows(source, session, name, earlier));
            }
            Dataset<Row> current = session.table(name);
            boolean ofMain =
                    !OTHER_STATE.matcher(name).matches() && !session.conf().contains("spark.wap.branch");
            return Spark.connectorTable(current)
                    .filter(table -> ofMain)
                    .flatMap(Iceberg::currentSnapshot)
                    .map(id -> inSnapshot(source, id, rowsAsOf(session, name, id)))
                    .orElseGet(() -> Table.typed(
                            source.title(), current, new QueryConnector.Computed(), new SourceSnapshot() {}));
        } catch (Exception e) {
            throw QueryConnector.explain(source, e);
        }
    }

    private static Table inSnapshot(Source source, SnapshotId id, Dataset<Row> rows) {
        return Table.typed(source.title(), rows, new Iceberg(), SourceSnapshot.of(source, id));
    }

    private static Dataset<Row> earlierRows(Source source, SparkSession session, String name, SnapshotId id) {
        try {
            return rowsAsOf(session, name, id);
        } catch (IllegalArgumentException e) {
            throw id.gone(source, e);
        }
    }

    /** Reads a table as of a snapshot. The file-open cost is set to the split size, so that files are never packed into one split. */
    private static Dataset<Row> rowsAsOf(SparkSession session, String name, SnapshotId id) {
        long bytes = Spark.pieceBytes(session);
        return session.read()
                .option("versionAsOf", id.number())
                .option("split-size", bytes)
                .option("file-open-cost", bytes)
                .table(name);
    }
}
