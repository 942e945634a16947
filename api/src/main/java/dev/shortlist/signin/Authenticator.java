package dev.shortlist.signin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Roles;
import dev.shortlist.access.Sessions;
import dev.shortlist.access.Tokens;
import dev.shortlist.catalog.Ref;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every way of signing in to a server. A method that fails records the refusal, and throws INVALID for a wrong credential, FORBIDDEN
 * for a person with no role, or BUSY if the provider is down.
 */
public final class Authenticator {
    /** Whom the audit log names when a sign-in fails. No token can have this name, because a token's name cannot have a space. */
    private static final String STRANGER = "a stranger";

    private final Sessions sessions;
    private final Tokens tokens;
    private final AuditLog audit;
    private final Refusals refusals;
    private final Sessions.Limits limits;
    private final @Nullable Provider provider;

    public Authenticator(Sessions sessions, AuditLog audit, Refusals refusals, SignInSettings settings) {
        this.sessions = sessions;
        this.audit = audit;
        this.refusals = refusals;
        tokens = sessions.tokens();
        limits = settings.limits();
        provider = settings.provider() == null ? null : new Provider(settings.provider());
    }

    public boolean hasProvider() {
        return provider != null;
    }

    /** Returns the caller of a REST request, whose token is Shortlist's or the provider's. */
    public Caller bearer(String token, String address) {
        return provider == null || token.startsWith(Tokens.PREFIX)
                ? attempt(address, () -> holder(token, Frontend.REST))
                : admit(attempt(address, () -> provider().check(token)), address, Frontend.REST);
    }

    /** Starts a session with one of Shortlist's tokens, and returns its cookie's value. */
    public String signInWithToken(String token, String address) {
        Caller caller = attempt(address, () -> holder(token, Frontend.CONSOLE));
        return recorded(caller, address, sessions.startWithToken(caller, token, limits));
    }

    /** Starts a session from the demo's link. Any other token is refused, because browsers keep links in their history. */
    public String signInWithLink(String token, String address) {
        return signInWithToken(tokens.isLent(token) ? token : "", address);
    }

    public URI authorizationUrl(PendingSignIn pending) {
        return provider().authorizationUrl(pending);
    }

    /** The parameters with which the provider has sent a browser back. Any of them may be absent. */
    public record Callback(
            @Nullable String state,
            @Nullable String code,
            @Nullable String error) {}

    /**
     * Finishes a sign-in at the provider, and returns the session cookie's value.
     *
     * @param pending the sign-in that this browser began, if it began one
     */
    public String signInWithProvider(Optional<PendingSignIn> pending, Callback callback, String address) {
        PendingSignIn begun = attempt(
                address,
                () -> pending.filter(own -> own.state().equals(callback.state))
                        .orElseThrow(() -> ShortlistException.invalid(
                                "That sign-in was not begun in this browser, or has expired. Sign in again.")));
        Caller caller =
                admit(attempt(address, () -> provider().finish(begun, codeOf(callback))), address, Frontend.CONSOLE);
        Sessions.Limits shorter = new Sessions.Limits(
                limits.idle(),
                Comparators.min(limits.maxAge(), provider().settings().maxAge()));
        return recorded(
                caller, address, attempt(address, () -> sessions.startWithProvider(caller, begun.nonce(), shorter)));
    }

    /** Returns the caller of a console request, or empty if the cookie names no open session. */
    public Optional<Caller> session(String cookie) {
        return sessions.use(cookie, limits.idle());
    }

    /**
     * Returns true if the browser can go straight back to the provider, because its session has only reached its maximum age. It returns true only
     * once, so that the form for a token can be reached while the provider is down.
     */
    public boolean takeRenewal(String cookie) {
        boolean renewable = hasProvider() && sessions.isRenewable(cookie);
        if (renewable) {
            sessions.end(cookie);
        }
        return renewable;
    }

    /** Ends a session, which may already have reached its maximum age. */
    public void signOut(String cookie, String address) {
        Optional<Caller> caller = session(cookie);
        sessions.end(cookie);
        caller.ifPresent(open -> audit.record(open, "signed out", new Ref("address", address), ""));
    }

    private static String codeOf(Callback callback) {
        if (callback.code == null || callback.code.isBlank()) {
            throw ShortlistException.invalid("The provider did not sign you in, and gave the reason "
                    + Names.quote(requireNonNullElse(callback.error, "none")) + ". Try again.");
        }
        return callback.code;
    }

    private Caller holder(String token, Frontend frontend) {
        return tokens.caller(token, frontend)
                .orElseThrow(
                        () -> ShortlistException.invalid("That token is not valid, has expired, or has been revoked."));
    }

    private Caller admit(Provider.Person person, String address, Frontend frontend) {
        if (person.roles().isEmpty()) {
            refusals.ofSignIn(
                    person.actor().label(), address, "No role for the groups: " + Names.list(person.groups()));
            ProviderSettings settings = provider().settings();
            throw ShortlistException.forbidden("You are signed in as "
                    + Names.quote(person.actor().name()) + ", but none of your groups may use Shortlist. Ask "
                    + settings.contact() + " to add you to one of these groups: "
                    + Names.list(settings.roles().keySet()) + ".");
        }
        return new Caller(person.actor().label(), new Roles(person.roles()), frontend);
    }

    private <T> T attempt(String address, Supplier<T> check) {
        try {
            return check.get();
        } catch (ShortlistException e) {
            if (e.code() == ShortlistException.Code.INVALID) {
                refusals.ofSignIn(STRANGER, address, e.getMessage());
            }
            throw e;
        }
    }

    private String recorded(Caller caller, String address, String cookie) {
        audit.record(caller, "signed in", new Ref("address", address), "");
        return cookie;
    }

    private Provider provider() {
        if (provider == null) {
            throw ShortlistException.notFound("This server has no single sign-on. Sign in with a token.");
        }
        return provider;
    }
}
