package dev.shortlist.rest;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Ref;
import dev.shortlist.console.Console;
import dev.shortlist.http.Call;
import dev.shortlist.http.Peer;
import dev.shortlist.signin.Authenticator;
import dev.shortlist.signin.Refusals;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.router.Endpoint;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What every request passes before and after its route: the security headers, REST's bearer token, and the record of refusals. */
record Gate(Listener listener, Authenticator authenticator, Refusals refusals, Console console) {
    private static final String BEARER = "Bearer ";

    /** Matches the start of a path that names an item, such as /api/releases/3. */
    private static final Pattern ITEM = Pattern.compile("(?:/api)?/(\\w+)s/([^/]+)");

    void before(Context context) {
        Call call = new Call(context);
        call.setPeer(listener.peerOf(context));
        context.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store");
        if (call.peer().secure()) {
            context.header(
                    "Strict-Transport-Security",
                    "max-age=" + Duration.ofDays(365).toSeconds());
        }
        if (!OpenRoutes.isOpen(context.path()) && !console.owns(context.path())) {
            call.admit(bearer(context.header("Authorization"), call.peer()));
        }
    }

    void after(Context context) {
        Endpoint route = context.endpoints().lastHttpEndpoint();
        if (context.status() == HttpStatus.FORBIDDEN && route != null) {
            // The route's pattern is recorded and not its path, since a path can hold a customer's key.
            Matcher item = ITEM.matcher(context.path());
            boolean named = route.path.matches(".*/\\{(id|name)}.*") && item.lookingAt();
            Ref subject = named ? new Ref(item.group(1), Names.shorten(item.group(2))) : new Ref("route", route.path);
            new Call(context)
                    .findCaller()
                    .ifPresent(caller -> refusals.ofRequest(caller, subject, route.method.name() + " " + route.path));
        }
    }

    private Caller bearer(@Nullable String header, Peer peer) {
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new UnauthorizedResponse("No token was sent.");
        }
        try {
            return authenticator.bearer(header.substring(BEARER.length()).strip(), peer.address());
        } catch (ShortlistException e) {
            throw e.code() == ShortlistException.Code.INVALID ? new UnauthorizedResponse(e.getMessage()) : e;
        }
    }
}
