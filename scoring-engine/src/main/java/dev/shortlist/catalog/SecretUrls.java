package dev.shortlist.catalog;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Redacts database and webhook URLs. Any parameter may hold a secret, so only the host and the database are ever shown or logged. */
public final class SecretUrls {
    private static final String HIDDEN = "...";

    /** Matches a user and password before the host. A colon that is followed by a number is a port, and does not start a password. */
    private static final Pattern LOGIN = Pattern.compile(
            "(?<=//)(?:[^/?;@]*:[^?;=]*|[^/?;@:\\[]*:(?!\\d+(?:[/?;,:]|$)).*)@|(?<=:thin:|:oci:)[^@/]+/.*(?=@)");

    /** Matches a URL from its first property to its end, whichever separator the driver uses. */
    private static final Pattern PROPERTIES = Pattern.compile("(?s)[?;&#(].*|[/:,\\s][\\w.-]*+\\s*+=.*");

    private static final Pattern PROPERTY = Pattern.compile("(?<![\\w.-])([\\w.-]++)\\s*+=\\s*+([^?;&,)]*+)");

    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)(.*(password|passwd|passphrase|pwd|secret|token|credentials?|(api|access|account|private)[_.-]?key).*|pass|key)"
                    + "(?<!file|path|url|uri|type|name|provider|endpoint|encoding|class|timeout|id)");

    private SecretUrls() {}

    /** Whether a JDBC URL has a password, or a property that is named like a secret. No list of such names is complete. */
    public static boolean holdsSecret(String url) {
        return LOGIN.matcher(url).find()
                || PROPERTY.matcher(url)
                        .results()
                        .anyMatch(property ->
                                SECRET_NAME.matcher(property.group(1)).matches()
                                        && !property.group(2).matches("(?i)true|false"));
    }

    /** Returns the URL without secrets, such as {@code jdbc:postgresql://dwh/crm?...} or {@code https://hooks.example.com/...}. */
    public static String shown(String url) {
        if (url.startsWith("http")) {
            return url.replaceFirst("(?s)^(\\w+://[^/?#]*)[/?#].+", "$1/" + HIDDEN);
        }
        String place = PROPERTIES.matcher(LOGIN.matcher(url).replaceFirst("")).replaceFirst("");
        return place.equals(url) ? url : place + "?" + HIDDEN;
    }

    /** Returns the stored URL if the user sent back its redacted form, and otherwise the sent URL. Rejects any other redacted URL. */
    public static String restored(String sent, @Nullable String stored) {
        if (stored != null && sent.equals(shown(stored))) {
            return stored;
        } else if (sent.endsWith(HIDDEN)) {
            throw ShortlistException.invalid("The URL " + Names.quote(shown(sent))
                    + " is the redacted form that Shortlist displays. Give the whole URL.");
        }
        return sent;
    }

    /** A driver's message without the URL's login and properties, which a driver may quote as part of a host's or a database's name. */
    public static String hideIn(String message, String url) {
        return Stream.concat(LOGIN.matcher(url).results(), PROPERTY.matcher(url).results())
                .map(MatchResult::group)
                .reduce(
                        message.replace(url, shown(url)).replaceAll("jdbc:(?!\\S*\\?\\.\\.\\.)\\S+", "its URL"),
                        (safe, secret) -> safe.replace(secret, "****"));
    }
}
