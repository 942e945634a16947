package dev.shortlist.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.shortlist.catalog.Catalog;
import java.security.SecureRandom;
import java.util.Base64;
import org.slf4j.LoggerFactory;

/** Makes the secrets of tokens and session cookies. They have 256 random bits, so their stored hashes need no salt. */
final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    static String random() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
    }

    static String hash(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8).toString();
    }

    /** Stores that a secret has been used. If the catalog cannot be written, as on a full disk, the request still goes on. */
    static void noteUse(Catalog catalog, String statement, Object... arguments) {
        try {
            catalog.execute(statement, arguments);
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Secrets.class).warn("The last use of a token or session was not stored", e);
        }
    }
}
