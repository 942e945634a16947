package dev.shortlist.source.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Properties;

/** MySQL's own driver. The servers speak the same SQL as MariaDB. */
final class MySql extends MariaDb {
    @Override
    void configure(Properties properties) {
        // The driver would take TINYINT(1) for a flag and YEAR for a date, and lose their numbers.
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("yearIsDateType", "false");
        properties.setProperty("useServerPrepStmts", "true");
        properties.setProperty("rewriteBatchedStatements", "true");
        // It would also move times between zones, and have the server wait only ten minutes for a reader.
        properties.setProperty("connectionTimeZone", "+00:00");
        properties.setProperty("netTimeoutForStreamingResults", "0");
    }

    /** With any other size, the driver first holds all the rows in memory. */
    @Override
    void stream(PreparedStatement statement, int rows) throws SQLException {
        statement.setFetchSize(Integer.MIN_VALUE);
    }

    /** To a MariaDB server, the driver would send no fraction of a second. */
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
