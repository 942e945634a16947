package dev.shortlist.source;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.time.LocalDate;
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

    /** The source, and those that it reads, with that day written in place of {@code current_date}. */
    public static Source source(Source source, LocalDate day) {
        Origin origin = source.definition().origin();
        if (origin instanceof Origin.Query query) {
            origin = new Origin.Query(dated(source, WITH_BACKSLASHES, query.sql(), "DATE '" + day + "'"));
        } else if (origin instanceof Origin.Jdbc database && database.query() != null) {
            // SQLite has no type for dates, and its current_date is text.
            String literal = (database.url().startsWith("jdbc:sqlite:") ? "'" : "DATE '") + day + "'";
            origin = new Origin.Jdbc(
                    database.url(),
                    database.table(),
                    dated(
                            source,
                            database.url().matches("jdbc:(mariadb|mysql):.*") ? WITH_BACKSLASHES : STANDARD,
                            database.query(),
                            literal),
                    database.passwordEnv(),
                    database.connections());
        }
        return new Source(
                source.name(),
                source.definition().with(origin),
                source.inputs().stream().map(input -> source(input, day)).toList());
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

    private static String dated(Source source, Pattern tokens, String sql, String literal) {
        return tokens.matcher(sql).replaceAll(token -> {
            if (token.group(1) != null) {
                throw ShortlistException.invalid("The query of " + source.title() + " reads the clock with "
                        + token.group(1) + ", which cannot be set to another day. Write current_date there.");
            }
            return Matcher.quoteReplacement(token.group(2) != null ? literal : token.group());
        });
    }
}
