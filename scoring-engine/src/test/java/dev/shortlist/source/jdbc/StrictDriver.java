package dev.shortlist.source.jdbc;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for drivers whose servers are not at hand. Behind {@code jdbc:VENDOR:h2:FILE} is H2 in that vendor's mode,
 * without what one or another of them lacks: java.time, savepoints, and the types that the vendor has not.
 */
public final class StrictDriver implements java.sql.Driver {
    private static final Pattern URL = Pattern.compile("jdbc:(oracle|sqlserver|snowflake):h2:(.*)");

    @Override
    public boolean acceptsURL(String url) {
        return URL.matcher(url).matches();
    }

    /** The same database through H2's own driver. */
    static String direct(String url) {
        return URL.matcher(url)
                .replaceAll(parts -> "jdbc:h2:$2;MODE="
                        + switch (parts.group(1)) {
                            case "oracle" -> "Oracle";
                            case "sqlserver" -> "MSSQLServer";
                            default -> "Regular";
                        });
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        String lacking =
                url.contains("oracle") ? "boolean|bigint" : url.contains("sqlserver") ? "boolean|timestamp" : "clob";
        return acceptsURL(url)
                ? strict(
                        Connection.class,
                        DriverManager.getConnection(direct(url)),
                        Pattern.compile("(?is)create table.* (" + lacking + ")\\b.*"))
                : null;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() {
        return java.util.logging.Logger.getGlobal();
    }

    private static <T> T strict(Class<T> type, Object target, Pattern refusedSql) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> {
            if (method.getName().equals("setSavepoint")
                    || Stream.ofNullable(arguments)
                            .flatMap(Arrays::stream)
                            .anyMatch(argument -> argument instanceof Temporal
                                    || (argument instanceof Class<?> wanted && Temporal.class.isAssignableFrom(wanted))
                                    || (argument instanceof String sql
                                            && refusedSql.matcher(sql).matches()))) {
                throw new SQLFeatureNotSupportedException(method.getName() + " refuses " + Arrays.toString(arguments));
            }
            try {
                Object result = method.invoke(target, arguments);
                return result instanceof Statement || result instanceof ResultSet
                        ? strict(method.getReturnType(), result, refusedSql)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
