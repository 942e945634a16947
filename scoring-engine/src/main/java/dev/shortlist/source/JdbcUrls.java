package dev.shortlist.source;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.SecretUrls;
import java.nio.file.Path;

/** Recognises and validates source locations that are JDBC URLs. */
final class JdbcUrls {
    private static final String SQLITE = "jdbc:sqlite:";

    private JdbcUrls() {}

    static boolean isOne(String location) {
        return location.regionMatches(true, 0, "jdbc:", 0, "jdbc:".length());
    }

    /** Returns the URL to store, with a SQLite file's path made absolute. Throws if the URL contains a password or another secret. */
    static String checked(String url, Path base) {
        if (SecretUrls.holdsSecret(url)) {
            throw ShortlistException.invalid(
                    "the URL holds a password or another secret, which would be stored. Put it in an environment"
                            + " variable, and give the variable's name in password_env, or in properties_env for a"
                            + " secret other than the password.");
        }
        return url.startsWith(SQLITE) && !url.startsWith(SQLITE + "file:")
                ? SQLITE
                        + base.resolve(url.substring(SQLITE.length()))
                                .toAbsolutePath()
                                .normalize()
                : url;
    }

    static String variableName(String name) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw ShortlistException.invalid(
                    "give the name of the environment variable that holds the secret, not the secret.");
        }
        return name;
    }
}
