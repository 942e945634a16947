package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Channel;
import dev.shortlist.access.Tokens;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.SameSite;
import java.security.MessageDigest;
import java.util.Map;

/**
 * Signs people in and out. The token is kept in a cookie that no script can read and no other site can send. A change
 * also needs a proof that only our own pages hold, since other ports of one host count as the same site.
 */
record SessionAuth(Tokens tokens) {
    static final String SIGN_IN = "/sign-in";
    private static final String COOKIE = "shortlist";
    static final String PROOF_HEADER = "X-CSRF-Token";

    Console.Action guard(Console.Action action) {
        return view -> {
            Context context = view.call().context();
            String token = requireNonNullElse(context.cookie(COOKIE), "");
            Caller caller = tokens.caller(token, Channel.CONSOLE).orElse(null);
            if (caller == null) {
                view.go(SIGN_IN);
                view.call().drain();
                return;
            }
            String proof = Hashing.hmacSha256(token.getBytes(UTF_8))
                    .hashString(PROOF_HEADER, UTF_8)
                    .toString();
            view.admit(caller, proof);
            if (!context.method().equals(HandlerType.GET)
                    && !MessageDigest.isEqual(
                            proof.getBytes(UTF_8),
                            String.valueOf(context.header(PROOF_HEADER)).getBytes(UTF_8))) {
                throw ShortlistException.forbidden(
                        "This form is from another page or an earlier sign-in. Load the page again.");
            }
            action.answer(view);
        };
    }

    /** Only a token that ends with this process is taken from a link, since browsers remember links. */
    void offer(PageContext view) {
        String token = view.call().context().queryParam("token");
        if (token != null && tokens.isLent(token)) {
            keep(view, token, -1);
        } else {
            view.show("sign-in", Map.of("error", token == null ? "" : "That link has lapsed. Sign in with a token."));
        }
    }

    void signIn(PageContext view) {
        Context context = view.call().context();
        String site = context.header("Sec-Fetch-Site");
        String origin = context.header("Origin");
        if (site != null ? !site.equals("same-origin") : origin != null && !origin.endsWith("://" + context.host())) {
            throw ShortlistException.forbidden("Another site sent this form. Open the sign-in page and try again.");
        }
        String token = view.form().path("token").asText();
        if (tokens.caller(token, Channel.CONSOLE).isPresent()) {
            keep(view, token, -1);
        } else {
            view.show("sign-in", Map.of("error", "That token is not valid, or has been revoked."));
        }
    }

    void signOut(PageContext view) {
        keep(view, "", 0);
    }

    /** @param seconds negative for as long as the browser stays open */
    private static void keep(PageContext view, String token, int seconds) {
        Context context = view.call().context();
        Cookie cookie = new Cookie(COOKIE, token);
        cookie.setMaxAge(seconds);
        cookie.setHttpOnly(true);
        cookie.setSameSite(SameSite.STRICT);
        cookie.setSecure("https".equalsIgnoreCase(context.header("X-Forwarded-Proto")));
        context.cookie(cookie);
        view.go(token.isEmpty() ? SIGN_IN : "/runs");
    }
}
