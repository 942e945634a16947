package dev.shortlist.source.jdbc;

import dev.shortlist.storage.Field;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.jdbc.JdbcType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import scala.Option;

/**
 * The dialect for any other driver. It avoids java.time and savepoints, which the Snowflake and Trino drivers refuse.
 * Types that differ between databases come from Spark's own dialect for the URL.
 */
final class OtherDatabase extends Dialect {
    private static final int TEXT_CHARS = 4000;

    private final String url;
    private final JdbcDialect spark;

    OtherDatabase(String url) {
        this.url = url;
        spark = JdbcDialects.get(url);
    }

    /** Sets each property only for its own driver, since a driver may refuse a property that it does not know. */
    @Override
    void configure(Properties properties) {
        if (url.startsWith("jdbc:oracle:")) {
            properties.setProperty("remarksReporting", "true");
        } else if (url.startsWith("jdbc:snowflake:")) {
            properties.setProperty("TIMEZONE", "UTC");
        } else if (url.startsWith("jdbc:duckdb:")) {
            properties.setProperty("jdbc_stream_results", "true");
        }
    }

    @Override
    void startReading(Connection connection) throws SQLException {
        try {
            connection.setReadOnly(true);
        } catch (SQLFeatureNotSupportedException e) {
            LoggerFactory.getLogger(OtherDatabase.class)
                    .debug("Only the rollback guards this database against a query that writes");
        }
    }

    @Override
    TimeAccess timeAccess() {
        return TimeAccess.JAVA_SQL;
    }

    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof LocalDate date) {
            statement.setDate(index, java.sql.Date.valueOf(date));
        } else if (value instanceof LocalDateTime moment && !url.startsWith("jdbc:duckdb:")) {
            // DuckDB is excluded because its driver would truncate this timestamp to milliseconds.
            statement.setTimestamp(index, Timestamp.from(moment.toInstant(ZoneOffset.UTC)), TimeAccess.utc());
        } else if (value instanceof OffsetDateTime moment) {
            statement.setTimestamp(index, Timestamp.from(moment.toInstant()));
        } else {
            super.bind(statement, index, value);
        }
    }

    /** Spark knows the vendors' own type codes, such as Oracle's BINARY_DOUBLE and SQL Server's datetimeoffset. */
    @Override
    JdbcColumn.Kind kind(ResultSetMetaData columns, int index) throws SQLException {
        JdbcColumn.Kind usual = super.kind(columns, index);
        if (usual != JdbcColumn.Kind.OTHER) {
            return usual;
        }
        return switch (sparkTypeOf(columns, index)) {
            case "timestamp" -> JdbcColumn.Kind.ZONED_TIME;
            case "double" -> JdbcColumn.Kind.DOUBLE;
            case "float" -> JdbcColumn.Kind.FLOAT;
            default -> usual;
        };
    }

    private String sparkTypeOf(ResultSetMetaData columns, int index) throws SQLException {
        Option<DataType> type = spark.getCatalystType(
                columns.getColumnType(index),
                columns.getColumnTypeName(index),
                columns.getPrecision(index),
                new MetadataBuilder().putLong("scale", columns.getScale(index)));
        return type.isDefined() ? type.get().typeName() : "";
    }

    /** Uses standard SQL types for fractional numbers, because Spark's type for Oracle would round a score to four places. */
    @Override
    String typeOf(Field field) {
        return switch (field.type()) {
            case TEXT ->
                sparkName(DataTypes.createVarcharType(TEXT_CHARS))
                        .or(() -> sparkName(DataTypes.StringType).filter(name -> !name.equalsIgnoreCase("clob")))
                        .orElse("varchar(" + TEXT_CHARS + ")");
            case INTEGER, BOOLEAN -> sparkName(field.sparkType()).orElseGet(() -> super.typeOf(field));
            // SQL Server's DATETIME rounds to a three-hundredth of a second.
            case TIMESTAMP ->
                sparkName(DataTypes.TimestampNTZType)
                        .map(name -> url.startsWith("jdbc:sqlserver:") ? "DATETIME2" : name)
                        .orElseGet(() -> super.typeOf(field));
            case DOUBLE, FLOAT, DECIMAL, DATE -> super.typeOf(field);
        };
    }

    private Optional<String> sparkName(DataType type) {
        Option<JdbcType> named = spark.getJDBCType(type);
        return named.isDefined() ? Optional.of(named.get().databaseTypeDefinition()) : Optional.empty();
    }

    @Override
    Owner ownerOf(Connection connection, TableDestination.Name table) throws SQLException {
        String schema = table.schema() != null ? table.schema() : connection.getSchema();
        List<@Nullable String> comments = new ArrayList<>();
        // getTables treats names as LIKE patterns, where _ matches any character, so the results are checked.
        try (ResultSet found =
                connection.getMetaData().getTables(connection.getCatalog(), schema, table.name(), null)) {
            while (found.next()) {
                if (table.name().equalsIgnoreCase(found.getString("TABLE_NAME"))
                        && (schema == null || schema.equalsIgnoreCase(found.getString("TABLE_SCHEM")))) {
                    comments.add(found.getString("REMARKS"));
                }
            }
        }
        return Owner.by(comments);
    }

    @Override
    void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException {
        if (!exists) {
            Sql.execute(connection, "create table " + load.target() + " (" + load.columns() + ")");
        }
        Sql.execute(
                connection,
                "delete from " + load.target(),
                "insert into " + load.target() + " (" + load.names() + ") select " + load.names() + " from "
                        + load.staging());
        connection.commit();
        Sql.execute(connection, "drop table " + load.staging());
        connection.commit();
        try {
            Sql.execute(connection, spark.getTableCommentQuery(load.target(), TableDestination.MARK));
        } catch (SQLException | UnsupportedOperationException e) {
            Database.undo(connection);
            LoggerFactory.getLogger(OtherDatabase.class)
                    .warn(
                            "Table {} cannot be marked as Shortlist's with a comment, so writing it again needs"
                                    + " --replace-table",
                            load.target());
        }
    }
}
