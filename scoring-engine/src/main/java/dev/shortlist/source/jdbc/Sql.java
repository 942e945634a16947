package dev.shortlist.source.jdbc;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A piece of SQL and the values of its question marks. Values never become part of the text. */
record Sql(String text, List<Object> values) implements Serializable {
    static final Sql TRUE = new Sql("1 = 1");

    /** A value in the database's own spelling, whose type the database works out. */
    record Spelled(String text) implements Serializable {}

    /** A binary value, held as hex so that two values with the same bytes are equal. */
    record Bytes(String hex) implements Serializable {}

    /** Maps the current row of a result set to a value. */
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(String text, Object... values) {
        this(text, List.of(values));
    }

    Sql and(Sql other) {
        return equals(TRUE) ? other : other.equals(TRUE) ? this : join("and", other);
    }

    Sql or(Sql other) {
        return join("or", other);
    }

    Sql unionAll(Sql other) {
        return new Sql(
                text + " union all " + other.text,
                Stream.concat(values.stream(), other.values.stream()).toList());
    }

    Sql between(String before, String after) {
        return new Sql(before + text + after, values);
    }

    PreparedStatement prepare(Connection connection, Dialect dialect) throws SQLException {
        PreparedStatement statement =
                connection.prepareStatement(text, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof Bytes bytes) {
                statement.setBytes(i + 1, HexFormat.of().parseHex(bytes.hex));
            } else {
                dialect.bind(statement, i + 1, values.get(i));
            }
        }
        return statement;
    }

    <T> List<T> list(Connection connection, Dialect dialect, Reader<T> reader) throws SQLException {
        return first(0, connection, dialect, reader);
    }

    /** Runs a query that always returns one row. */
    <T> T one(Connection connection, Dialect dialect, Reader<T> reader) throws SQLException {
        return list(connection, dialect, reader).get(0);
    }

    /** @param most the maximum number of rows to return; 0 for no limit */
    <T> List<T> first(int most, Connection connection, Dialect dialect, Reader<T> reader) throws SQLException {
        try (PreparedStatement statement = prepare(connection, dialect)) {
            statement.setMaxRows(most);
            ResultSet rows = statement.executeQuery();
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String text : statements) {
                statement.execute(text);
            }
        }
    }

    private Sql join(String operator, Sql other) {
        return new Sql(
                "(" + text + ") " + operator + " (" + other.text + ")",
                Stream.concat(values.stream(), other.values.stream()).toList());
    }
}
