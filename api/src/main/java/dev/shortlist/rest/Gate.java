package dev.shortlist.rest;

import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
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
import org.jspecify.annotations.Nullable;

/** What every request passes before and after its route: the security headers, REST's bearer token, and the record of refusals. */
record Gate(Listener listener, Authenticator authenticator, Refusals refusals, Console console) {
    private static final String BEARER = "Bearer ";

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
            new Call(context)
                    .findCaller()
                    .ifPresent(caller -> refusals.ofRequest(caller, route.method.name() + " " + route.path));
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
