package dev.shortlist.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The tokens of a workspace. Only their hashes are stored; they are random enough to need no salt. */
public final class Tokens {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** An active token, without its secret. */
    public record Entry(String name, String role, Instant addedAt) {}

    private final Catalog catalog;
    private final Map<String, Entry> lent = new ConcurrentHashMap<>();

    public Tokens(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Creates a token and returns its secret. Only the hash is stored, so the secret cannot be shown again. */
    public String add(String name, Role role) {
        new Ref("token", name).checked();
        String token = random();
        catalog.change(handle -> {
            if (names().contains(name)) {
                throw ShortlistException.conflict(
                        "There is a token " + name + " already. Revoke it first, or choose another name.");
            }
            handle.execute(
                    "insert into tokens (sha256, name, role, added_at) values (?, ?, ?, ?)",
                    hash(token),
                    name,
                    role.toString(),
                    Instant.now().toEpochMilli());
        });
        return token;
    }

    /** Returns true if the workspace has ever had a token, including tokens that have been revoked. */
    public boolean hasHadAny() {
        return catalog.exists("select 1 from tokens");
    }

    /** Revokes a token. The token stops working immediately on every server. */
    public void revoke(String name) {
        long now = Instant.now().toEpochMilli();
        if (catalog.execute("update tokens set revoked_at = ? where name = ? and revoked_at is null", now, name) == 0) {
            throw new Ref("token", name).notFound(names());
        }
    }

    /** Creates a temporary token that is held in memory, so it works only in this process. Such a token may be put in a sign-in link. */
    public String lend(String name, Role role) {
        String token = random();
        lent.put(hash(token), new Entry(name, role.toString(), Instant.now()));
        return token;
    }

    public boolean isLent(String token) {
        return lent.containsKey(hash(token));
    }

    public Optional<Caller> caller(String token, Channel channel) {
        return Optional.ofNullable(lent.get(hash(token)))
                .or(() -> catalog.first(
                        Entry.class, "select * from tokens where sha256 = ? and revoked_at is null", hash(token)))
                .map(holder -> new Caller(holder.name, Role.parse(holder.role), channel));
    }

    /** Returns true if an active token still has the caller's name and role. */
    public boolean stillAdmits(Caller caller) {
        return Stream.concat(lent.values().stream(), list().stream())
                .anyMatch(token -> token.name.equals(caller.name())
                        && token.role.equals(caller.role().toString()));
    }

    public List<Entry> list() {
        return catalog.list(
                Entry.class, "select name, role, added_at from tokens where revoked_at is null order by name");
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

    private static String random() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        return "sl_" + Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
    }

    private static String hash(String token) {
        return Hashing.sha256().hashString(token, UTF_8).toString();
    }
}
