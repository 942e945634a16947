package dev.shortlist.source.jdbc;

import java.util.Properties;

/** MySQL's own driver. */
final class MySql extends Dialect {
    /** The driver would take TINYINT(1) for a flag and YEAR for a date, and lose their numbers. */
    @Override
    void configure(Properties properties) {
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("yearIsDateType", "false");
    }
}
