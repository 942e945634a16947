package dev.shortlist.source;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces {@code current_date} in a source's SQL with a fixed date, so that the query runs as of that date. */
public final class AsOf {
    private static final String CLOCK = "'(?:now|today|yesterday|tomorrow)'"
            + "|\\b(?:current_timestamp|localtime(?:stamp)?|sysdate|systimestamp|utc_date|utc_timestamp)\\b"
            + "|\\b(?:now|curdate|getdate|getutcdate|sysdatetime|timeofday|(?:clock|statement|transaction|unix)_timestamp|date|datetime|unixepoch|julianday)\\s*\\(\\s*\\)"
            + "|\\bage\\s*\\([^,()]*+\\)";

    /** String literals, quoted names, comments and qualified names are matched only so that they are left unchanged. */
    private static final String PASSED_OVER = "\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|\\.\\w++";

    private static final String TODAY = "\\bcurrent_date\\b(?:\\s*\\(\\s*\\))?";
    private static final Pattern STANDARD = tokens("'[^']*+'");
    private static final Pattern WITH_BACKSLASHES = tokens("'(?:[^'\\\\]++|\\\\.)*+'");

    /** The format of a day. Unlike the ISO format, it refuses a year of over four digits, since adding days to such a date could overflow. */
    private static final DateTimeFormatter DAY = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-MM-dd")
            .toFormatter()
            .withResolverStyle(ResolverStyle.STRICT);

    private AsOf() {}

    public static LocalDate parse(String text) {
        try {
            return LocalDate.parse(text, DAY);
        } catch (DateTimeException e) {
            throw ShortlistException.invalid(Names.quote(text) + " is not a date. Write it like 2027-01-15.", e);
        }
    }

    /** Returns the source and its inputs with {@code day} in place of {@code current_date}. Throws if a query uses another clock function, such as now(). */
    public static Source source(Source source, LocalDate day) {
        return rewritten(source, day, clock -> {
            throw ShortlistException.invalid("The query of " + source.title() + " reads the clock with " + clock
                    + ", which cannot be set to another day. Use current_date instead.");
        });
    }

    /** Writes today's date in the workspace's zone, which may differ from the database's, in place of {@code current_date}. Other clock functions stay. */
    static Source today(Source source, LocalDate today) {
        return rewritten(source, today, clock -> clock);
    }

    private static Source rewritten(Source source, LocalDate day, UnaryOperator<String> otherClock) {
        Origin origin = source.definition().origin();
        if (origin instanceof Origin.Query query) {
            origin = new Origin.Query(dated(WITH_BACKSLASHES, query.sql(), "DATE '" + day + "'", otherClock));
        } else if (origin instanceof Origin.Jdbc database && database.query() != null) {
            // SQLite has no type for dates, and its current_date is text.
            String literal = (database.url().startsWith("jdbc:sqlite:") ? "'" : "DATE '") + day + "'";
            Pattern tokens = database.url().matches("jdbc:(mariadb|mysql):.*") ? WITH_BACKSLASHES : STANDARD;
            origin = database.with(database.url(), dated(tokens, database.query(), literal, otherClock));
        }
        return new Source(
                source.name(),
                source.definition().with(origin),
                source.inputs().stream()
                        .map(input -> rewritten(input, day, otherClock))
                        .toList(),
                source.zone());
    }

    /** Whether {@code day} appears as a literal in the query of a source that {@link #source} returned, or in the query of any of its inputs. */
    public static boolean isSetIn(Source source, LocalDate day) {
        Origin origin = source.definition().origin();
        String sql = origin instanceof Origin.Query query
                ? query.sql()
                : origin instanceof Origin.Jdbc database ? database.query() : null;
        return (sql != null && sql.contains("'" + day + "'"))
                || source.inputs().stream().anyMatch(input -> isSetIn(input, day));
    }

    private static Pattern tokens(String text) {
        return Pattern.compile("(?is)(" + CLOCK + ")|" + text + "|" + PASSED_OVER + "|(" + TODAY + ")");
    }

    private static String dated(Pattern tokens, String sql, String literal, UnaryOperator<String> otherClock) {
        return tokens.matcher(sql)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group(1) != null
                                ? otherClock.apply(token.group())
                                : token.group(2) != null ? literal : token.group()));
    }
}
