package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.service.ProblemDocument;
import dev.shortlist.signin.Authenticator;
import dev.shortlist.signin.PendingSignIn;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Signs users in and out. A session's id is kept in an HttpOnly, SameSite=Strict cookie. A modifying request also needs a
 * CSRF token that only the console's pages hold, because browsers treat other ports of the same host as the same site.
 */
final class SessionAuth {
    static final String SIGN_IN = "/sign-in";
    static final String PROOF_HEADER = "X-CSRF-Token";
    private static final String HOME = "/";
    private static final Pattern OWN_PAGE = Pattern.compile("/[a-z][\\p{Graph}]{0,2000}");
    private static final String COOKIE = "shortlist";
    private static final String PENDING_COOKIE = "shortlist-sign-in";
    private static final Duration PENDING_LIFETIME = Duration.ofMinutes(10);

    private final Authenticator authenticator;
    private final List<Pattern> downloads = new ArrayList<>();

    SessionAuth(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    /** Notes a download route. After signing in, the user lands on its parent page, so following a link cannot by itself export a list. */
    void neverReturnTo(String route) {
        downloads.add(Pattern.compile(route.replaceAll("\\{\\w+}", "[^/]+") + "\\b"));
    }

    Console.Action guard(Console.Action action) {
        return view -> {
            Context context = view.call().context();
            Caller caller = authenticator.session(cookie(view)).orElse(null);
            if (caller == null) {
                String next = ownPage(pageOf(view));
                view.go(SIGN_IN + (next.equals(HOME) ? "" : "?next=" + URLEncoder.encode(next, UTF_8)));
                view.call().drain();
                return;
            }
            String proof = Hashing.hmacSha256(cookie(view).getBytes(UTF_8))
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

    /** Shows the sign-in page, or signs in from the demo's link, or sends a person whose session has reached its maximum age back to the identity provider. */
    void offer(PageContext view) {
        String token = view.call().context().queryParam("token");
        String next = ownPage(view.asked("next"));
        if (token != null) {
            orShowError(
                    view,
                    next,
                    () -> keep(view, authenticator.signInWithLink(token, address(view)))
                            .go(next));
        } else if (authenticator.takeRenewal(cookie(view))) {
            goToProvider(view);
        } else {
            showPage(view, next, "");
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
        orShowError(
                view,
                next,
                () -> keep(view, authenticator.signInWithToken(token, address(view)))
                        .go(next));
    }

    void goToProvider(PageContext view) {
        PendingSignIn pending = PendingSignIn.start(ownPage(view.asked("next")));
        orShowError(view, pending.next(), () -> {
            URI provider = authenticator.authorizationUrl(pending);
            // The browser comes back from another site, and would not send a Strict cookie.
            setCookie(view, PENDING_COOKIE, pending.toCookie(), SameSite.LAX, (int) PENDING_LIFETIME.toSeconds());
            view.go(provider.toString());
        });
    }

    void returnFromProvider(PageContext view) {
        Context context = view.call().context();
        Optional<PendingSignIn> pending = PendingSignIn.ofCookie(context.cookie(PENDING_COOKIE));
        String next = ownPage(pending.map(PendingSignIn::next).orElse(HOME));
        Authenticator.Callback callback = new Authenticator.Callback(
                context.queryParam("state"), context.queryParam("code"), context.queryParam("error"));
        setCookie(view, PENDING_COOKIE, "", SameSite.LAX, 0);
        // A redirect would still count as coming from the provider's site, and so would not carry the new Strict
        // cookie. A page that refreshes does.
        orShowError(
                view,
                next,
                () -> keep(view, authenticator.signInWithProvider(pending, callback, address(view)))
                        .with("next", next)
                        .show("signed-in"));
    }

    /** Ends the session. An open session needs its CSRF token for that. An expired session is ended too, or it could be renewed at the identity provider. */
    void signOut(PageContext view) throws IOException {
        guard(signedIn -> signedIn.go(SIGN_IN)).answer(view);
        authenticator.signOut(cookie(view), address(view));
        setCookie(view, COOKIE, "", SameSite.STRICT, 0);
    }

    private void orShowError(PageContext view, String next, Runnable attempt) {
        try {
            attempt.run();
        } catch (ShortlistException e) {
            if (e.code() == ShortlistException.Code.FAILED) {
                throw e;
            }
            view.call()
                    .context()
                    .status(
                            e.code() == ShortlistException.Code.INVALID
                                    ? HttpStatus.UNAUTHORIZED.getCode()
                                    : ProblemDocument.statusOf(e));
            showPage(view, next, e.getMessage());
        }
    }

    private void showPage(PageContext view, String next, String error) {
        String provider =
                authenticator.hasProvider() ? SIGN_IN + "/provider?next=" + URLEncoder.encode(next, UTF_8) : "";
        view.with("error", error).with("next", next).with("provider", provider).show("sign-in");
    }

    /** Returns the address of the page that made a request, or an empty string if it is not known. */
    private static String pageOf(PageContext view) {
        Context context = view.call().context();
        if (view.isPart()) {
            return String.valueOf(context.header("HX-Current-URL")).replaceFirst("^https?://[^/]*", "");
        }
        return context.method().equals(HandlerType.GET)
                ? context.path() + (context.queryString() == null ? "" : "?" + context.queryString())
                : "";
    }

    /** Returns the page to show after signing in: the address if it is a page of the console, and otherwise the home page. This prevents open redirects. */
    private String ownPage(String address) {
        String path = address.replaceFirst("[?#].*", "");
        if (!OWN_PAGE.matcher(address).matches()
                || address.startsWith(SIGN_IN)
                || path.matches("(?i).*(/[.]|/%2e|\\\\).*")) {
            return HOME;
        }
        return downloads.stream()
                .map(download -> download.matcher(path))
                .filter(Matcher::lookingAt)
                .findFirst()
                .map(found -> path.substring(0, found.group().lastIndexOf('/')))
                .orElse(address);
    }

    private static String cookie(PageContext view) {
        return requireNonNullElse(view.call().context().cookie(COOKIE), "");
    }

    private static String address(PageContext view) {
        return view.call().peer().address();
    }

    private static PageContext keep(PageContext view, String session) {
        setCookie(view, COOKIE, session, SameSite.STRICT, -1);
        return view;
    }

    /** @param seconds how long the browser keeps the cookie: 0 deletes it, and -1 keeps it until the browser closes */
    private static void setCookie(PageContext view, String name, String value, SameSite sameSite, int seconds) {
        Cookie cookie = new Cookie(name, value);
        cookie.setMaxAge(seconds);
        cookie.setHttpOnly(true);
        cookie.setSameSite(sameSite);
        cookie.setSecure(view.call().peer().secure());
        view.call().context().cookie(cookie);
    }
}
