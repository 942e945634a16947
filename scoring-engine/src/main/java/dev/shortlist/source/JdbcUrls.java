package dev.shortlist.source;

import dev.shortlist.ShortlistException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The locations that are databases. */
final class JdbcUrls {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final Pattern SECRET = Pattern.compile(
            "(?i)[?&;:,(][\\w.-]*(password|pwd|secret|token)=|//[^/?;@]*:[^/?;@]*@|:(thin|oci):[^@/]+/[^@]*@");

    private JdbcUrls() {}

    static boolean isOne(String location) {
        return location.regionMatches(true, 0, "jdbc:", 0, "jdbc:".length());
    }

    /** A URL fit to be stored: it has no password, and a SQLite file's path is absolute. */
    static String checked(String url, Path base) {
        if (SECRET.matcher(url).find()) {
            throw ShortlistException.invalid(
                    "the URL holds a password, which would be stored. Put it in an environment variable, and name that with password_env.");
        }
        return url.startsWith(SQLITE) && !url.startsWith(SQLITE + "file:")
                ? SQLITE
                        + base.resolve(url.substring(SQLITE.length()))
                                .toAbsolutePath()
                                .normalize()
                : url;
    }
}
