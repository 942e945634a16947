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
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Signs users in and out. The token is kept in an HttpOnly, SameSite=Strict cookie. A modifying request also needs a
 * CSRF token that only the console's pages hold, because browsers treat other ports of the same host as the same site.
 */
record SessionAuth(Tokens tokens) {
    static final String SIGN_IN = "/sign-in";
    private static final String HOME = "/";
    private static final Pattern OWN_PAGE = Pattern.compile("/[a-z][\\p{Graph}]{0,2000}");
    private static final String COOKIE = "shortlist";
    static final String PROOF_HEADER = "X-CSRF-Token";

    /** @param page maps the requested URL to the URL to return to after signing in */
    Console.Action guard(Console.Action action, UnaryOperator<String> page) {
        return view -> {
            Context context = view.call().context();
            String token = requireNonNullElse(context.cookie(COOKIE), "");
            Caller caller = tokens.caller(token, Channel.CONSOLE).orElse(null);
            if (caller == null) {
                String next = view.isPart()
                        ? String.valueOf(context.header("HX-Current-URL")).replaceFirst("^https?://[^/]*", "")
                        : page.apply(
                                context.path() + (context.queryString() == null ? "" : "?" + context.queryString()));
                view.go(SIGN_IN + (ownPage(next).equals(HOME) ? "" : "?next=" + URLEncoder.encode(next, UTF_8)));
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

    /** Shows the sign-in page, or signs in from a link. A link may carry only a temporary token, because browsers keep links in their history. */
    void offer(PageContext view) {
        String token = view.call().context().queryParam("token");
        if (token != null && tokens.isLent(token)) {
            keep(view, token, HOME);
        } else {
            view.with("error", token == null ? "" : "That sign-in link has expired. Sign in with a token.")
                    .with("next", ownPage(view.asked("next")))
                    .show("sign-in");
        }
    }

    void signIn(PageContext view) {
        Context context = view.call().context();
        String site = context.header("Sec-Fetch-Site");
        String origin = context.header("Origin");
        if (site != null ? !site.equals("same-origin") : origin != null && !origin.endsWith("://" + context.host())) {
            throw ShortlistException.forbidden("Another site sent this form. Open the sign-in page and try again.");
        }
        String token = view.field("token");
        String next = ownPage(view.field("next"));
        if (tokens.caller(token, Channel.CONSOLE).isPresent()) {
            keep(view, token, next);
        } else {
            view.with("error", "That token is not valid, or has been revoked.")
                    .with("next", next)
                    .show("sign-in");
        }
    }

    /** Returns the address if it is a local path other than the sign-in page, and otherwise the home page. This prevents open redirects. */
    private static String ownPage(String address) {
        return OWN_PAGE.matcher(address).matches() && !address.startsWith(SIGN_IN) ? address : HOME;
    }

    void signOut(PageContext view) {
        keep(view, "", SIGN_IN);
    }

    /** @param token the token to store in a session cookie; an empty string deletes the cookie */
    private static void keep(PageContext view, String token, String next) {
        Context context = view.call().context();
        Cookie cookie = new Cookie(COOKIE, token);
        cookie.setMaxAge(token.isEmpty() ? 0 : -1);
        cookie.setHttpOnly(true);
        cookie.setSameSite(SameSite.STRICT);
        cookie.setSecure("https".equalsIgnoreCase(context.header("X-Forwarded-Proto")));
        context.cookie(cookie);
        view.go(next);
    }
}
