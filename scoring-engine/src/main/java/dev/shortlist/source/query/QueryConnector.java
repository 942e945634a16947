package dev.shortlist.source.query;

import dev.shortlist.ShortlistException;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Piece;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.text.ColumnStyle;
import dev.shortlist.text.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** SQL over other sources and over the tables of Spark's own catalog. */
public record QueryConnector(Spark spark) implements Connector {
    @Override
    public boolean accepts(SourceDefinition source) {
        return source.origin() instanceof Origin.Query;
    }

    @Override
    public Table open(Source source, Context context) {
        source.definition().values().requireNoTypes(source.title());
        SparkSession session = sessionFor(spark, context);
        String sql = ((Origin.Query) source.definition().origin()).sql();
        List<Table> inputs = new ArrayList<>();
        try {
            for (Source input : source.inputs()) {
                Table table = context.sources()
                        .open(input, new Context(session, Purpose.FULL_SCAN, context.sources(), context.snapshots()));
                inputs.add(table);
                table.rows()
                        .select(table.columns().stream()
                                .map(column -> cleaned(table, column, sql))
                                .toArray(Column[]::new))
                        .createOrReplaceTempView("`" + input.name() + "`");
            }
            Dataset<Row> rows = session.sql(sql);
            boolean fromText = inputs.stream().anyMatch(input -> !input.cells().isEmpty());
            Set<String> cells = Arrays.stream(rows.schema().fields())
                    .filter(field -> fromText && field.dataType() instanceof StringType)
                    .map(StructField::name)
                    .collect(Collectors.toSet());
            TextFormat format = inputs.stream()
                    .filter(input -> !input.cells().isEmpty())
                    .findFirst()
                    .map(input -> new TextFormat(
                            List.of(), input.format().decimal(), input.format().dateFormat()))
                    .orElse(TextFormat.TYPED);
            SourceSnapshot snapshot =
                    SourceSnapshot.ofAll(inputs.stream().map(Table::snapshot).toList());
            return Table.typed(source.title(), rows, new Computed(), snapshot)
                    .withCells(cells)
                    .withFormat(format)
                    .withStyles(column -> styleOf(column, inputs));
        } catch (Exception e) {
            inputs.forEach(Table::close);
            throw explain(source, e);
        }
    }

    /** Returns a separate, case-insensitive session for a query, so that its temporary views are hidden from other runs. */
    static SparkSession sessionFor(Spark spark, Context context) {
        SparkSession session =
                context.session() == spark.session() ? context.session().newSession() : context.session();
        session.conf().set("spark.sql.caseSensitive", "false");
        return session;
    }

    static ShortlistException explain(Source source, Exception failure) {
        ShortlistException explained = Spark.explain(failure);
        return failure instanceof AnalysisException
                ? explained.prefixed("Spark cannot read " + source.title() + ". ")
                : explained;
    }

    /** Returns the style of the input column with the same name if exactly one input has such a column, and otherwise the plain style. */
    private static ColumnStyle styleOf(String column, List<Table> inputs) {
        List<Table> holders =
                inputs.stream().filter(input -> input.cells().contains(column)).toList();
        return holders.size() == 1 ? holders.get(0).styles().apply(column) : ColumnStyle.PLAIN;
    }

    /** Replaces missing-value markers such as NA with null, unless the query contains the marker as a literal, as in {@code country = 'NA'}. */
    private static Column cleaned(Table table, String column, String query) {
        return new TimeColumns(table)
                .withDays(column, table.withoutMarkers(column, marker -> query.contains("'" + marker + "'")))
                .as(column);
    }

    /** A partition of a query's result may depend on any input, so none is ever taken as unchanged. */
    record Computed() implements Piece.Inspector {
        @Override
        public Piece describe(Split split) {
            return Piece.numbered(split);
        }

        @Override
        public boolean isTransient(Throwable failure) {
            return Backoff.isTransient(failure);
        }
    }
}
