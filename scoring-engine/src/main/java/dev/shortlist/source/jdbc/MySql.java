package dev.shortlist.source.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Properties;

/** The dialect for MySQL's own driver. MySQL servers accept the same SQL as MariaDB. */
final class MySql extends MariaDb {
    @Override
    void configure(Properties properties) {
        // The driver would take TINYINT(1) for a flag and YEAR for a date, and lose their numbers.
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("yearIsDateType", "false");
        properties.setProperty("useServerPrepStmts", "true");
        properties.setProperty("rewriteBatchedStatements", "true");
        // The driver would also convert times between zones, and limit the server's wait for a reader to ten minutes.
        properties.setProperty("connectionTimeZone", "+00:00");
        properties.setProperty("netTimeoutForStreamingResults", "0");
    }

    /** Streams row by row. With any fetch size but {@code Integer.MIN_VALUE}, the driver first loads all rows into memory. */
    @Override
    void stream(PreparedStatement statement, int rows) throws SQLException {
        statement.setFetchSize(Integer.MIN_VALUE);
    }

    /** Binds a timestamp as text, because the driver drops fractional seconds when it talks to a MariaDB server. */
    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        super.bind(
                statement,
                index,
                value instanceof LocalDateTime moment
                        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ')
                        : value);
    }
}
