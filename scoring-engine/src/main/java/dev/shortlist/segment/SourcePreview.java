package dev.shortlist.segment;

import dev.shortlist.Names;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** A quick look at a source, for whoever is about to write a filter on it. */
public record SourcePreview(Sources sources) {
    private static final int ROWS = 10;
    private static final int SHOWN_CHARS = 200;

    /** How many rows are searched for another spelling of a text in a filter that matches some rows. */
    private static final int SPELLING_SAMPLE = 10_000;

    /**
     * The columns of a source.
     *
     * @param rows its first rows as text; null if they were not asked for
     */
    public record Sample(
            String source,
            List<TypedColumn> columns,
            @Nullable List<List<@Nullable String>> rows) {}

    /** A column that filters may use. */
    public record TypedColumn(String name, String type) {}

    /**
     * @param unreadable the rows that a run would reject because the filter cannot judge them
     * @param hint an example of an unreadable row, or of a text that the filter misses by its letter case; null if there is none
     */
    public record Count(
            String source,
            long matched,
            long unreadable,
            @Nullable String hint) {}

    public Sample columns(String source) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            return new Sample(source, columns(table), null);
        }
    }

    /** Returns the columns and the first 10 rows as text. A column that some files cannot supply may be left blank. */
    public Sample sample(String source) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            try {
                return new Sample(source, columns(table), firstRows(source, table, column -> true));
            } catch (Exception e) {
                return new Sample(
                        source, columns(table), firstRows(source, table, column -> !table.mayBeRefused(column)));
            }
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** @param shown accepts the columns to read; the other columns are left blank */
    private List<List<@Nullable String>> firstRows(String source, Table table, Predicate<String> shown) {
        Column blank = functions.lit(null).cast(DataTypes.StringType);
        Stream<Column> texts = table.columns().stream().map(name -> shown.test(name) ? table.asText(name) : blank);
        // The read error is selected too, since the reader would otherwise fail on a malformed row.
        Column[] cells = Stream.concat(texts, Stream.of(table.readError())).toArray(Column[]::new);
        Column notErased =
                sources.isNotErased(table, sources.definitions().get(source)).and(sources.namesNobodyErased(table));
        return table.rows().where(notErased).select(cells).takeAsList(ROWS).stream()
                .map(row -> IntStream.range(0, table.columns().size())
                        .<@Nullable String>mapToObj(column -> StringUtils.left(row.getString(column), SHOWN_CHARS))
                        .toList())
                .toList();
    }

    /** How many rows pass a filter. */
    public Count count(String source, @Nullable String where) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            Filter.Bound filter = Filter.bind(where, table, sources.today());
            Column notErased = sources.isNotErased(table, sources.definitions().get(source));
            Row counts = table.rows()
                    .where(filter.candidates().and(notErased))
                    .agg(
                            functions.count_if(filter.readError().isNull()),
                            functions.count(filter.readError()),
                            functions.min(filter.readError()))
                    .first();
            String hint = null;
            if (!counts.isNullAt(2)) {
                hint = "For example, " + ReadError.toReject(counts.getString(2)) + ".";
            } else if (where != null) {
                hint = letterCaseHint(table, filter, Filter.parse(where).exactTexts(), counts.getLong(0));
            }
            return new Count(source, counts.getLong(0), counts.getLong(1), hint);
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** Returns a hint if the source spells one of the filter's texts in another letter case, or else null. A filter such as {@code gender <> 'f'} or {@code in ('F', 'm')} matches rows even when it has the wrong letter case. */
    private static @Nullable String letterCaseHint(Table table, Filter.Bound filter, List<String> texts, long matched) {
        if (texts.isEmpty() || filter.columns().isEmpty()) {
            return null;
        }
        Column cell = functions.col("cell");
        Column[] columns = filter.columns().stream().map(table::asText).toArray(Column[]::new);
        List<String> folded = texts.stream()
                .map(text -> text.strip().toLowerCase(Locale.ROOT))
                .toList();
        Column similar = functions.lower(functions.trim(cell)).isInCollection(folded);
        List<Row> spelled = (matched == 0 ? table.rows() : table.rows().limit(SPELLING_SAMPLE))
                .select(
                        functions.explode(functions.array(columns)).as("cell"),
                        table.readError().as("error"))
                .where(functions.col("error").isNull().and(similar).and(functions.not(cell.isInCollection(texts))))
                .takeAsList(1);
        if (spelled.isEmpty() && matched > 0) {
            return null;
        }
        return "Text matches only in its exact letter case and spacing"
                + (spelled.isEmpty()
                        ? "."
                        : ", and the source has " + Names.quote(spelled.get(0).getString(0)) + ".");
    }

    private static List<TypedColumn> columns(Table table) {
        return table.columns().stream()
                .map(name -> new TypedColumn(
                        name,
                        table.type(name) instanceof StringType
                                ? "text"
                                : table.type(name).simpleString()))
                .toList();
    }
}
