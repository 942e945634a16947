package dev.shortlist.signin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.net.InetAddresses;
import com.nimbusds.oauth2.sdk.auth.Secret;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Role;
import dev.shortlist.json.Fields;
import dev.shortlist.text.Ages;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an OpenID Connect provider.
 *
 * @param secret null for a public client
 * @param publicUrl the address at which browsers reach Shortlist, with no slash at its end
 * @param roles the roles that each group gives
 * @param contact whom a person without a role is told to ask
 * @param maxAge how long after the provider has vouched for a person the person may go on working
 */
public record ProviderSettings(
        String issuer,
        String clientId,
        @Nullable Secret secret,
        String publicUrl,
        SetMultimap<String, Role> roles,
        String groupsClaim,
        String scopes,
        String contact,
        Duration maxAge) {
    static ProviderSettings read(Fields fields) {
        fields.checked("SHORTLIST_OIDC_ISSUER", ProviderSettings::requireSecure);
        fields.checked("SHORTLIST_PUBLIC_URL", ProviderSettings::requireSecure);
        fields.required("SHORTLIST_OIDC_ROLES");
        return new ProviderSettings(
                fields.required("SHORTLIST_OIDC_ISSUER"),
                fields.required("SHORTLIST_OIDC_CLIENT_ID"),
                fields.parsed("SHORTLIST_OIDC_CLIENT_SECRET", Secret::new),
                fields.required("SHORTLIST_PUBLIC_URL").replaceFirst("/$", ""),
                requireNonNullElse(
                        fields.parsed("SHORTLIST_OIDC_ROLES", ProviderSettings::parseRoles), ImmutableSetMultimap.of()),
                requireNonNullElse(fields.text("SHORTLIST_OIDC_GROUPS_CLAIM"), "groups"),
                requireNonNullElse(fields.text("SHORTLIST_OIDC_SCOPES"), "openid profile email"),
                requireNonNullElse(fields.text("SHORTLIST_OIDC_CONTACT"), "an admin of this Shortlist server"),
                duration(fields, "SHORTLIST_OIDC_MAX_AGE", Duration.ofHours(1)));
    }

    static Duration duration(Fields fields, String key, Duration usual) {
        Duration given = requireNonNullElse(fields.parsed(key, Ages::parse), usual);
        if (given.isZero()) {
            fields.problem(key, "with no time, nobody could stay signed in. Give one such as 30m or 8h.");
        }
        return given;
    }

    /** Throws unless the address is HTTPS, or HTTP on loopback. */
    static void requireSecure(String address) {
        String refusal =
                "give an address that starts with https://. Plain http:// is allowed only for localhost and loopback addresses.";
        try {
            URI uri = new URI(address);
            String host = uri.getHost();
            boolean loopback = host != null
                    && (host.equalsIgnoreCase("localhost")
                            || (InetAddresses.isUriInetAddress(host)
                                    && InetAddresses.forUriString(host).isLoopbackAddress()));
            if (host == null || !("https".equals(uri.getScheme()) || (loopback && "http".equals(uri.getScheme())))) {
                throw ShortlistException.invalid(refusal);
            }
        } catch (URISyntaxException e) {
            throw ShortlistException.invalid(refusal, e);
        }
    }

    private static SetMultimap<String, Role> parseRoles(String text) {
        ImmutableSetMultimap.Builder<String, Role> roles = ImmutableSetMultimap.builder();
        for (String pair : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
            int sign = pair.lastIndexOf('=');
            if (sign < 1) {
                throw ShortlistException.invalid(
                        Names.quote(pair) + " is not GROUP=ROLE. Write it like crm=analyst,board=viewer.");
            }
            roles.put(
                    pair.substring(0, sign).strip(),
                    Role.parse(pair.substring(sign + 1).strip()));
        }
        return roles.build();
    }
}
