package dev.shortlist.catalog;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The URL of a database or a webhook may hold a secret under any name. So only its host and database are ever shown or logged. */
public final class SecretUrls {
    private static final String HIDDEN = "...";

    /** A user and password before the host. After a host's name and its colon comes a port, and not a word. */
    private static final Pattern LOGIN = Pattern.compile(
            "(?<=//)(?:[^/?;@]*:[^?;=]*|[^/?;@:\\[]*:(?!\\d+(?:[/?;,:]|$)).*)@|(?<=:thin:|:oci:)[^@/]+/.*(?=@)");

    /** From the first property on, whatever mark a driver starts those with. */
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

    /** Such as {@code jdbc:postgresql://dwh/crm?...} or {@code https://hooks.example.com/...}. */
    public static String shown(String url) {
        if (url.startsWith("http")) {
            return url.replaceFirst("(?s)^(\\w+://[^/?#]*)[/?#].+", "$1/" + HIDDEN);
        }
        String place = PROPERTIES.matcher(LOGIN.matcher(url).replaceFirst("")).replaceFirst("");
        return place.equals(url) ? url : place + "?" + HIDDEN;
    }

    /** The URL that a user means. One who sends a definition back as it was shown keeps the stored URL. */
    public static String restored(String sent, @Nullable String stored) {
        if (stored != null && sent.equals(shown(stored))) {
            return stored;
        } else if (sent.endsWith(HIDDEN)) {
            throw ShortlistException.invalid("The URL " + Names.quote(shown(sent))
                    + " is cut short, as Shortlist shows it. Give the whole URL.");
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
