package dev.shortlist.access;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The console's sessions. They are in the catalog, so they hold across restarts and across servers. A session's cookie is a random id. */
public record Sessions(Catalog catalog, Tokens tokens) {
    /** An ended session's row is kept this long, so that its sign-in cannot be replayed. */
    private static final Duration KEPT = Duration.ofDays(1);

    /** A session's time of last use is written at most this many times within the idle timeout, so that most requests write nothing. */
    private static final int USES_PER_IDLE_TIME = 30;

    /** How long a session lasts without a request, and how long it lasts at most. */
    public record Limits(Duration idle, Duration maxAge) {}

    /** A session as an admin sees it. */
    public record Entry(
            long session, String actor, String role, Instant startedAt, Instant lastUsedAt, Instant endsAt) {}

    private record Stored(
            long id,
            String actor,
            String role,
            @Nullable String tokenSha256,
            Instant startedAt,
            Instant usedAt,
            Instant idleUntil,
            Instant endsAt) {}

    /** Starts a session that also ends with its token, and returns the cookie's value. */
    public String startWithToken(Caller caller, String token, Limits limits) {
        return start(caller, Secrets.hash(token), null, limits);
    }

    /** Starts the session of a person whom the provider has signed in, and returns the cookie's value. Throws if that sign-in has been used before. */
    public String startWithProvider(Caller caller, String nonce, Limits limits) {
        return catalog.write(handle -> {
            if (catalog.exists("select 1 from sessions where nonce_sha256 = ?", Secrets.hash(nonce))) {
                throw ShortlistException.invalid("That sign-in has been used already. Sign in again.");
            }
            return start(caller, null, Secrets.hash(nonce), limits);
        });
    }

    private String start(Caller caller, @Nullable String tokenHash, @Nullable String nonceHash, Limits limits) {
        String cookie = Secrets.random();
        Instant now = catalog.now();
        catalog.execute(
                "delete from sessions where ends_at < ?", now.minus(KEPT).toEpochMilli());
        catalog.execute(
                "insert into sessions (sha256, actor, role, token_sha256, nonce_sha256, started_at, used_at, idle_until, ends_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                Secrets.hash(cookie),
                caller.name(),
                caller.roles().toString(),
                tokenHash,
                nonceHash,
                now.toEpochMilli(),
                now.toEpochMilli(),
                now.plus(limits.idle).toEpochMilli(),
                now.plus(limits.maxAge).toEpochMilli());
        return cookie;
    }

    /** Returns the caller of an open session, and restarts the session's idle time. */
    public Optional<Caller> use(String cookie, Duration idle) {
        Instant now = catalog.now();
        Stored session = find(cookie).filter(this::isOpen).orElse(null);
        if (session == null) {
            return Optional.empty();
        }
        if (session.usedAt.plus(idle.dividedBy(USES_PER_IDLE_TIME)).isBefore(now)) {
            catalog.executeIfPossible(
                    "update sessions set used_at = ?, idle_until = ? where id = ? and idle_until > 0",
                    now.toEpochMilli(),
                    now.plus(idle).toEpochMilli(),
                    session.id);
            Optional.ofNullable(session.tokenSha256).ifPresent(tokens::use);
        }
        return Optional.of(new Caller(session.actor, Roles.parse(session.role), Frontend.CONSOLE));
    }

    /** Whether a person's session was still in use when it reached its maximum age, so that the provider can be asked again at once. */
    public boolean isRenewable(String cookie) {
        Instant now = catalog.now();
        return find(cookie)
                .filter(session ->
                        session.tokenSha256 == null && now.isBefore(session.idleUntil) && !now.isBefore(session.endsAt))
                .isPresent();
    }

    /** Returns the open sessions, newest first. */
    public List<Entry> list() {
        return catalog.list(Stored.class, "select * from sessions order by id desc").stream()
                .filter(this::isOpen)
                .map(each -> new Entry(each.id, each.actor, each.role, each.startedAt, each.usedAt, each.endsAt))
                .toList();
    }

    public void end(String cookie) {
        find(cookie).ifPresent(session -> end(session.id));
    }

    public void end(long id) {
        catalog.execute("update sessions set idle_until = 0 where id = ?", id);
    }

    private Optional<Stored> find(String cookie) {
        return catalog.first(Stored.class, "select * from sessions where sha256 = ?", Secrets.hash(cookie));
    }

    private boolean isOpen(Stored session) {
        Instant now = catalog.now();
        return now.isBefore(session.idleUntil)
                && now.isBefore(session.endsAt)
                && (session.tokenSha256 == null
                        || tokens.findValid(session.tokenSha256).isPresent());
    }
}
