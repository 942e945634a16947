package dev.shortlist.source;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets {@code current_date} in the SQL of sources, so that they give what they would have given on another day. */
public final class AsOf {
    private static final String CLOCK = "'(?:now|today|yesterday|tomorrow)'"
            + "|\\b(?:current_timestamp|localtime(?:stamp)?|sysdate|systimestamp|utc_date|utc_timestamp)\\b"
            + "|\\b(?:now|curdate|getdate|getutcdate|sysdatetime|timeofday|(?:clock|statement|transaction|unix)_timestamp|date|datetime|unixepoch|julianday)\\s*\\(\\s*\\)"
            + "|\\bage\\s*\\([^,()]*+\\)";

    /** Text, quoted names, comments and qualified names are matched only so that they are passed over. */
    private static final String PASSED_OVER = "\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|\\.\\w++";

    private static final String TODAY = "\\bcurrent_date\\b(?:\\s*\\(\\s*\\))?";
    private static final Pattern STANDARD = tokens("'[^']*+'");
    private static final Pattern WITH_BACKSLASHES = tokens("'(?:[^'\\\\]++|\\\\.)*+'");

    private AsOf() {}

    public static LocalDate parse(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeException e) {
            throw ShortlistException.invalid(Names.quote(text) + " is no date. Write it like 2027-01-15.", e);
        }
    }

    /** The source, and those that it reads, with that day written in place of {@code current_date}. Other uses of the clock are refused. */
    public static Source source(Source source, LocalDate day) {
        return rewritten(source, day, clock -> {
            throw ShortlistException.invalid("The query of " + source.title() + " reads the clock with " + clock
                    + ", which cannot be set to another day. Write current_date there.");
        });
    }

    /** The same for today, which the workspace's zone may put on another date than the database's. Other uses of the clock stay. */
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

    /** Whether a source that {@link #source} gave has that day in any query. */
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
