package dev.shortlist.access;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tokens of a workspace. Only their hashes are stored. */
public final class Tokens {
    /** Every token starts with this, and no token of an identity provider does. */
    public static final String PREFIX = "sl_";

    /** A token's last use is stored at most this often, so that reading requests seldom write. */
    private static final Duration USE_PRECISION = Duration.ofMinutes(1);

    private static final String UNREVOKED =
            "select name, role, added_at, expires_at, used_at as last_used_at from tokens where revoked_at is null";

    /** A token that has not been revoked, without its secret. */
    public record Entry(
            String name,
            String role,
            Instant addedAt,
            @Nullable Instant expiresAt,
            @Nullable Instant lastUsedAt) {
        boolean isValidAt(Instant now) {
            return expiresAt == null || now.isBefore(expiresAt);
        }
    }

    private final Catalog catalog;
    private final Map<String, Entry> lent = new ConcurrentHashMap<>();

    public Tokens(Catalog catalog) {
        this.catalog = catalog;
    }

    /**
     * Creates a token and returns its secret. Only the hash is stored, so the secret cannot be shown again.
     *
     * @param lifetime null for a token that never expires
     */
    public String add(String name, Role role, @Nullable Duration lifetime) {
        new Ref("token", name).checked();
        String token = PREFIX + Secrets.random();
        Instant now = catalog.now();
        catalog.change(handle -> {
            if (names().contains(name)) {
                throw ShortlistException.conflict(
                        "There is a token " + name + " already. Revoke it first, or choose another name.");
            }
            catalog.execute(
                    "insert into tokens (sha256, name, role, added_at, expires_at) values (?, ?, ?, ?, cast(? as bigint))",
                    Secrets.hash(token),
                    name,
                    role.toString(),
                    now.toEpochMilli(),
                    lifetime == null ? null : Long.valueOf(now.plus(lifetime).toEpochMilli()));
        });
        return token;
    }

    /** Returns true if the workspace has ever had a token, including tokens that have been revoked. */
    public boolean hasHadAny() {
        return catalog.exists("select 1 from tokens");
    }

    /** Revokes a token. The token and its sessions stop working immediately on every server. */
    public void revoke(String name) {
        long now = catalog.now().toEpochMilli();
        if (catalog.execute("update tokens set revoked_at = ? where name = ? and revoked_at is null", now, name) == 0) {
            throw new Ref("token", name).notFound(names());
        }
    }

    /** Creates a temporary token that is held in memory, so it works only in this process. Such a token may be put in a sign-in link. */
    public String lend(String name, Role role) {
        String token = PREFIX + Secrets.random();
        lent.put(Secrets.hash(token), new Entry(name, role.toString(), catalog.now(), null, null));
        return token;
    }

    public boolean isLent(String token) {
        return lent.containsKey(Secrets.hash(token));
    }

    /** Returns the holder of a valid token, and notes that the token has been used. */
    public Optional<Caller> caller(String token, Frontend frontend) {
        return use(Secrets.hash(token)).map(holder -> new Caller(holder.name, Role.parse(holder.role), frontend));
    }

    Optional<Entry> use(String hash) {
        Instant now = catalog.now();
        Optional<Entry> token = findValid(hash);
        if (!lent.containsKey(hash)
                && token.filter(found -> found.lastUsedAt == null
                                || found.lastUsedAt.plus(USE_PRECISION).isBefore(now))
                        .isPresent()) {
            catalog.executeIfPossible("update tokens set used_at = ? where sha256 = ?", now.toEpochMilli(), hash);
        }
        return token;
    }

    Optional<Entry> findValid(String hash) {
        return Optional.ofNullable(lent.get(hash))
                .or(() -> catalog.first(Entry.class, UNREVOKED + " and sha256 = ?", hash))
                .filter(token -> token.isValidAt(catalog.now()));
    }

    /** Whether a queued job may still start: its caller is a person, or a valid token still has the caller's name and role. */
    public boolean stillAdmits(Caller caller) {
        return caller.actor().isPerson()
                || Stream.concat(lent.values().stream(), list().stream())
                        .anyMatch(token -> token.isValidAt(catalog.now())
                                && token.name.equals(caller.name())
                                && token.role.equals(caller.roles().toString()));
    }

    /** Returns the tokens that have not been revoked, including those that have expired. */
    public List<Entry> list() {
        return catalog.list(Entry.class, UNREVOKED + " order by name");
    }

    public Entry describe(String name) {
        return list().stream()
                .filter(token -> token.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new Ref("token", name).notFound(names()));
    }

    private List<String> names() {
        return list().stream().map(Entry::name).toList();
    }
}
