package dev.shortlist.source.jdbc;

import dev.shortlist.source.ReadError;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.jspecify.annotations.Nullable;

/**
 * Translates Spark's filters to a WHERE clause that keeps at least the rows that they keep. Spark applies the whole
 * filter again, so extra rows are harmless, but missing rows are not. Text is therefore tested only for equality, which
 * a collation can widen but never narrow.
 */
record Pushdown(Dialect dialect, Map<String, JdbcColumn> columns) {
    private static final int MAX_VALUES = 1000;

    Sql where(List<Filter> conditions) {
        return conditions.stream()
                .map(this::translate)
                .flatMap(Optional::stream)
                .reduce(Sql.TRUE, Sql::and);
    }

    private Optional<Sql> translate(Filter condition) {
        if (condition instanceof And both) {
            // The rows in which a column could not be read, which a filter keeps as rejects.
            if (both.left() instanceof IsNull unread && both.right().equals(new IsNotNull(ReadError.COLUMN))) {
                return Optional.ofNullable(columns.get(unread.attribute()))
                        .map(dialect::misfits)
                        .map(Sql::new);
            }
            return Stream.of(both.left(), both.right())
                    .map(this::translate)
                    .flatMap(Optional::stream)
                    .reduce(Sql::and);
        }
        if (condition instanceof Or either) {
            return translate(either.left())
                    .flatMap(left -> translate(either.right()).map(left::or));
        }
        JdbcColumn column =
                condition.references().length == 1 ? columns.get(condition.references()[0]) : null;
        if (column == null) {
            return Optional.empty();
        }
        String misfits = dialect.misfits(column);
        return test(condition, column).map(test -> misfits == null ? test : test.or(new Sql(misfits)));
    }

    private Optional<Sql> test(Filter condition, JdbcColumn column) {
        if (condition instanceof IsNotNull) {
            return Optional.of(new Sql(column.sql() + " is not null"));
        } else if (condition instanceof IsNull) {
            // In other types a value can be null in Spark but not in the database: NaN, or MariaDB's zero date.
            return column.kind() == JdbcColumn.Kind.INTEGER || column.kind() == JdbcColumn.Kind.TEXT
                    ? Optional.of(new Sql(column.sql() + " is null"))
                    : Optional.empty();
        } else if (condition instanceof EqualTo equal) {
            return among(column, Collections.singletonList(equal.value()));
        } else if (condition instanceof EqualNullSafe equal) {
            return among(column, Collections.singletonList(equal.value()));
        } else if (condition instanceof In in) {
            return among(column, Arrays.asList(in.values()));
        } else if (condition instanceof Not not && not.child() instanceof EqualTo equal) {
            return compare(column, "<>", equal.value());
        } else if (condition instanceof GreaterThan bound) {
            return compare(column, ">", bound.value());
        } else if (condition instanceof GreaterThanOrEqual bound) {
            return compare(column, ">=", bound.value());
        } else if (condition instanceof LessThan bound) {
            return compare(column, "<", bound.value());
        } else if (condition instanceof LessThanOrEqual bound) {
            return compare(column, "<=", bound.value());
        }
        return Optional.empty();
    }

    private Optional<Sql> among(JdbcColumn column, List<@Nullable Object> values) {
        List<Object> bound = values.stream()
                .map(value -> value instanceof String text
                        ? text(column, text)
                        : value instanceof Boolean flag ? flag(column, flag) : ordered(column, value))
                .flatMap(Optional::stream)
                .toList();
        return bound.isEmpty() || bound.size() < values.size() || bound.size() > MAX_VALUES
                ? Optional.empty()
                : Optional.of(new Sql(
                        column.sql() + " in (" + String.join(", ", Collections.nCopies(bound.size(), "?")) + ")",
                        bound));
    }

    private Optional<Sql> compare(JdbcColumn column, String operator, @Nullable Object value) {
        return ordered(column, value).map(bound -> new Sql(column.sql() + " " + operator + " ?", bound));
    }

    /** Pushes down only non-empty printable ASCII, since every character set can hold it and some databases treat empty text as null. */
    private Optional<Object> text(JdbcColumn column, String value) {
        return column.converter() == null && dialect.comparesText(column) && value.matches("[ -~]+")
                ? Optional.of(new Sql.Spelled(value))
                : Optional.empty();
    }

    private static Optional<Object> flag(JdbcColumn column, boolean value) {
        return column.kind() == JdbcColumn.Kind.BOOLEAN || column.kind() == JdbcColumn.Kind.SMALL_FLAG
                ? Optional.of(value)
                : Optional.empty();
    }

    /** Returns the value to bind if the database orders this column as Spark does, and otherwise empty. */
    private static Optional<Object> ordered(JdbcColumn column, @Nullable Object value) {
        Object bound = switch (column.kind()) {
            case INTEGER, DECIMAL, ANY_AS_INTEGER -> value;
            case DOUBLE, ANY_AS_DOUBLE -> value instanceof Double number && Double.isFinite(number) ? value : null;
            case DATE -> value instanceof LocalDate date && isOrdinary(date.getYear()) ? value : null;
            case LOCAL_TIME -> value instanceof LocalDateTime moment && isOrdinary(moment.getYear()) ? value : null;
            case ZONED_TIME ->
                value instanceof Instant moment
                                && isOrdinary(moment.atOffset(ZoneOffset.UTC).getYear())
                        ? moment.atOffset(ZoneOffset.UTC)
                        : null;
            default -> null;
        };
        return Optional.ofNullable(bound);
    }

    /** Whether a year is safe to push down. Calendars differ for early dates, and infinity is read as the year 9999. */
    private static boolean isOrdinary(int year) {
        return year > 1600 && year < 9999;
    }
}
