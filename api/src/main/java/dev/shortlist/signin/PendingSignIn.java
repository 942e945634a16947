package dev.shortlist.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Nonce;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A sign-in for which the browser has gone to the provider. The browser keeps this in a cookie meanwhile, so any server can finish the
 * sign-in, and a stranger who starts sign-ins makes no server store anything.
 *
 * @param verifier the PKCE code verifier
 * @param next the page to return to
 */
public record PendingSignIn(String state, String nonce, String verifier, String next) {
    private static final Pattern COOKIE = Pattern.compile("([\\w-]{43})\\.([\\w-]{43})\\.([\\w-]{43})\\.(.*)");

    public static PendingSignIn start(String next) {
        return new PendingSignIn(new State().getValue(), new Nonce().getValue(), new CodeVerifier().getValue(), next);
    }

    public static Optional<PendingSignIn> ofCookie(@Nullable String cookie) {
        Matcher parts = COOKIE.matcher(String.valueOf(cookie));
        return parts.matches() && BaseEncoding.base64Url().canDecode(parts.group(4))
                ? Optional.of(new PendingSignIn(
                        parts.group(1),
                        parts.group(2),
                        parts.group(3),
                        new String(BaseEncoding.base64Url().decode(parts.group(4)), UTF_8)))
                : Optional.empty();
    }

    public String toCookie() {
        return String.join(
                ".",
                state,
                nonce,
                verifier,
                BaseEncoding.base64Url().omitPadding().encode(next.getBytes(UTF_8)));
    }
}
