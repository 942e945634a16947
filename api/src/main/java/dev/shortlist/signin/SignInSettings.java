package dev.shortlist.signin;

import com.google.common.collect.Maps;
import dev.shortlist.access.Sessions;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How people sign in to one server, as its environment says.
 *
 * @param limits the limits of a session that a token began
 * @param provider null if there is no single sign-on
 */
public record SignInSettings(
        Sessions.Limits limits, @Nullable ProviderSettings provider) {
    public static final SignInSettings DEFAULT = read(Map.of());

    public static SignInSettings read(Map<String, String> environment) {
        return Fields.read(
                Json.tree(Maps.filterEntries(
                        environment,
                        entry -> entry.getKey().matches("SHORTLIST_(OIDC_.*|SESSION_.*|PUBLIC_URL)")
                                && !entry.getValue().isBlank())),
                "The environment",
                fields -> new SignInSettings(
                        new Sessions.Limits(
                                ProviderSettings.duration(fields, "SHORTLIST_SESSION_IDLE", Duration.ofMinutes(30)),
                                ProviderSettings.duration(fields, "SHORTLIST_SESSION_MAX_AGE", Duration.ofHours(12))),
                        fields.keys().stream().anyMatch(key -> key.startsWith("SHORTLIST_OIDC_"))
                                ? ProviderSettings.read(fields)
                                : ignoreUrl(fields)));
    }

    /** Accepts and ignores the server's public address when single sign-on is off, and returns null. */
    private static @Nullable ProviderSettings ignoreUrl(Fields fields) {
        fields.text("SHORTLIST_PUBLIC_URL");
        return null;
    }
}
