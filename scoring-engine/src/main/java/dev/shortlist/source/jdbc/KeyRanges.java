package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * Splits a table at quantiles of its key. The database both sorts the keys and tests the ranges, so one collation
 * applies throughout. The first and last ranges are unbounded and null keys get their own range, so each row is in
 * exactly one range.
 */
record KeyRanges(List<Cut> cuts) {
    private static final int MAX_PIECES = 2000;

    /** The key at which one range of the table ends and the next starts. */
    record Cut(String text, Object value) {
        static Cut at(ResultSet row) throws SQLException {
            Object key = row.getObject(1);
            if (key instanceof Number) {
                Long whole = Longs.tryParse(key.toString());
                return new Cut(key.toString(), whole != null ? whole : new BigDecimal(key.toString()));
            }
            if (key instanceof byte[] bytes) {
                String hex = requireNonNull(JdbcColumn.hex(bytes));
                return new Cut(hex, new Sql.Bytes(hex));
            }
            return new Cut(row.getString(1), new Sql.Spelled(row.getString(1)));
        }
    }

    /** Some of a table's rows. */
    record Range(String label, Sql where) {}

    /** @param pieces takes the estimated row count, and returns how many key ranges to make */
    static KeyRanges find(
            Connection connection,
            Dialect dialect,
            Dialect.Sample sample,
            JdbcColumn key,
            Sql where,
            LongUnaryOperator pieces)
            throws SQLException {
        Sql rows = where.and(new Sql(key.sql() + " is not null")).between(" from " + sample.from() + " where ", "");
        long count = rows.between("select count(*)", "").one(connection, dialect, row -> row.getLong(1));
        long wanted = Math.min(Math.min(count, MAX_PIECES), pieces.applyAsLong(Math.round(count / sample.share())));
        if (wanted < 2) {
            return new KeyRanges(List.of());
        }
        String positions = LongStream.range(1, wanted)
                .mapToObj(piece -> Long.toString(count * piece / wanted + 1))
                .collect(joining(", "));
        Sql keys = rows.between(
                "select k from (select " + key.sql() + " k, row_number() over (order by " + key.sql() + ") n",
                ") numbered where n in (" + positions + ") order by n");
        return new KeyRanges(
                keys.list(connection, dialect, Cut::at).stream().distinct().toList());
    }

    List<Range> ranges(JdbcColumn key) {
        if (cuts.isEmpty()) {
            return List.of(new Range("all rows", Sql.TRUE));
        }
        List<Range> ranges = new ArrayList<>();
        for (int i = 0; i <= cuts.size(); i++) {
            Sql from = i == 0 ? Sql.TRUE : new Sql(key.sql() + " >= ?", cuts.get(i - 1).value);
            Sql to = i == cuts.size() ? Sql.TRUE : new Sql(key.sql() + " < ?", cuts.get(i).value);
            ranges.add(new Range(
                    key.name()
                            + (i == 0 ? "" : " from " + cuts.get(i - 1).text)
                            + (i == cuts.size() ? "" : " below " + cuts.get(i).text),
                    from.and(to)));
        }
        ranges.add(new Range(key.name() + " is null", new Sql(key.sql() + " is null")));
        return ranges;
    }
}
