package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Signs people in and out. The token is kept in a cookie that no script can read and no other site can send. A change
 * also needs a proof that only our own pages hold, since other ports of one host count as the same site.
 */
record SessionAuth(Tokens tokens) {
    static final String SIGN_IN = "/sign-in";
    private static final String HOME = "/";
    private static final Pattern OWN_PAGE = Pattern.compile("/[a-z][\\p{Graph}]{0,2000}");
    private static final String COOKIE = "shortlist";
    static final String PROOF_HEADER = "X-CSRF-Token";

    /** @param page gives the address to come back to after signing in, for the one that was asked for */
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

    /** Only a token that ends with this process is taken from a link, since browsers remember links. */
    void offer(PageContext view) {
        String token = view.call().context().queryParam("token");
        if (token != null && tokens.isLent(token)) {
            keep(view, token, HOME);
        } else {
            view.show(
                    "sign-in",
                    Map.of(
                            "error",
                            token == null ? "" : "That link has lapsed. Sign in with a token.",
                            "next",
                            ownPage(view.asked("next"))));
        }
    }

    void signIn(PageContext view) {
        Context context = view.call().context();
        String site = context.header("Sec-Fetch-Site");
        String origin = context.header("Origin");
        if (site != null ? !site.equals("same-origin") : origin != null && !origin.endsWith("://" + context.host())) {
            throw ShortlistException.forbidden("Another site sent this form. Open the sign-in page and try again.");
        }
        ObjectNode form = view.form();
        String token = form.path("token").asText();
        String next = ownPage(form.path("next").asText());
        if (tokens.caller(token, Channel.CONSOLE).isPresent()) {
            keep(view, token, next);
        } else {
            view.show("sign-in", Map.of("error", "That token is not valid, or has been revoked.", "next", next));
        }
    }

    /** Anything but a plain path could lead to another site. */
    private static String ownPage(String address) {
        return OWN_PAGE.matcher(address).matches() && !address.startsWith(SIGN_IN) ? address : HOME;
    }

    void signOut(PageContext view) {
        keep(view, "", SIGN_IN);
    }

    /** @param token kept for as long as the browser stays open; empty to forget it */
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
