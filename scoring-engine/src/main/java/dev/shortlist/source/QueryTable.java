package dev.shortlist.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.shortlist.ShortlistException;
import dev.shortlist.jdbc.Database;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.spark.Partition;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import scala.jdk.javaapi.CollectionConverters;

/** SQL over other sources and over the tables of Spark's own catalog. */
final class QueryTable {
    private QueryTable() {}

    /** The plain names that a query reads from, in lower case. Only a query parses; a command does not. */
    static Set<String> namesIn(String query) {
        Set<String> names = new LinkedHashSet<>();
        try {
            collect(new CatalystSqlParser().parseQuery(query), names);
        } catch (Exception e) {
            throw ShortlistException.invalid(
                    "It is not one query in Spark SQL. "
                            + Spark.explain(e).getMessage().strip() + " Put a name with a hyphen in `backticks`.",
                    e);
        }
        return names;
    }

    private static void collect(TreeNode<?> node, Set<String> names) {
        if (node instanceof UnresolvedRelation relation
                && relation.multipartIdentifier().size() == 1) {
            names.add(relation.multipartIdentifier().apply(0).toLowerCase(Locale.ROOT));
        }
        Iterables.concat(
                        CollectionConverters.asJava(node.children()), CollectionConverters.asJava(node.innerChildren()))
                .forEach(child -> collect((TreeNode<?>) child, names));
    }

    /** @param open opens an input in the session that it is given */
    static Table open(Source source, Spark spark, SparkSession outer, BiFunction<Source, SparkSession, Table> open) {
        // A session of its own keeps these views from other runs, and lets SQL ignore letter case as it usually does.
        SparkSession session = outer == spark.session() ? outer.newSession() : outer;
        session.conf().set("spark.sql.caseSensitive", "false");
        String query = source.definition().query();
        List<Table> inputs = new ArrayList<>();
        try {
            for (Source input : source.inputs()) {
                Table table = open.apply(input, session);
                inputs.add(table);
                table.rows()
                        .select(table.columns().stream()
                                .map(column -> cleaned(table, column, requireNonNull(query)))
                                .toArray(Column[]::new))
                        .createOrReplaceTempView("`" + input.name() + "`");
            }
            Dataset<Row> rows = query == null
                    ? session.table(requireNonNull(source.definition().table()))
                    : session.sql(query);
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
            return new Table(
                    source.title(),
                    rows,
                    List.of(rows.columns()),
                    cells,
                    null,
                    format,
                    new Computed(),
                    Reading.ofAll(inputs.stream().map(Table::reading).toList()));
        } catch (Exception e) {
            inputs.forEach(Table::close);
            ShortlistException explained = Spark.explain(e);
            throw e instanceof AnalysisException
                    ? explained.prefixed("Spark cannot read " + source.title() + ". ")
                    : explained;
        }
    }

    /** NA is nothing, unless the query itself names it. */
    private static Column cleaned(Table table, String column, String query) {
        return table.withoutMarkers(column, marker -> query.contains("'" + marker + "'"))
                .as(column);
    }

    /** A partition of a query's result may depend on any input, so none is ever taken as unchanged. */
    private record Computed() implements Piece.Inspector {
        @Override
        public Piece describe(Partition partition) {
            return new Piece("partition " + (partition.index() + 1), null);
        }

        @Override
        public boolean isPassing(Throwable failure) {
            return Database.isPassing(failure);
        }
    }
}
