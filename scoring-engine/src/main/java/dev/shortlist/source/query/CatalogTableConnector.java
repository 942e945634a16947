package dev.shortlist.source.query;

import com.google.common.primitives.Longs;
import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table of Spark's own catalog. One of Iceberg is read in one snapshot, by the runtime that the cluster has. */
public record CatalogTableConnector(Spark spark) implements Connector {
    private static final String CURRENT_SNAPSHOT = "current-snapshot-id";

    /** Iceberg's names for other states than the current one, whose snapshot it does not tell. */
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
            Long earlier = context.snapshots().get(source.label());
            if (earlier != null) {
                return inSnapshot(source, name, earlier, earlierRows(source, session, name, earlier));
            }
            Dataset<Row> current = session.table(name);
            Long id = OTHER_STATE.matcher(name).matches() || session.conf().contains("spark.wap.branch")
                    ? null
                    : Longs.tryParse(Spark.tableProperties(current).getOrDefault(CURRENT_SNAPSHOT, ""));
            // A snapshot has the columns of its day. After an ALTER TABLE, only the table itself has the right ones.
            return Optional.ofNullable(id)
                    .map(snapshot -> inSnapshot(source, name, snapshot, rowsAsOf(session, name, snapshot)))
                    .filter(table -> table.rows().schema().equals(current.schema()))
                    .orElseGet(() -> Table.typed(
                            source.title(), current, new QueryConnector.Computed(), new SourceSnapshot() {}));
        } catch (Exception e) {
            throw QueryConnector.explain(source, e);
        }
    }

    private static Table inSnapshot(Source source, String name, long id, Dataset<Row> rows) {
        return Table.typed(source.title(), rows, new IcebergPieces(), SourceSnapshot.numbered(source, name, id));
    }

    private static Dataset<Row> earlierRows(Source source, SparkSession session, String name, long id) {
        try {
            return rowsAsOf(session, name, id);
        } catch (IllegalArgumentException e) {
            throw SourceSnapshot.gone(source, id, e);
        }
    }

    /** With the cost of a file equal to the size of a split, files are never packed together. */
    private static Dataset<Row> rowsAsOf(SparkSession session, String name, long id) {
        long bytes = Spark.pieceBytes(session);
        return session.read()
                .option("versionAsOf", id)
                .option("split-size", bytes)
                .option("file-open-cost", bytes)
                .table(name);
    }
}
