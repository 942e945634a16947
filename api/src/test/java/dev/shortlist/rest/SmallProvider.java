package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.shortlist.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** An OpenID Connect provider on loopback. It checks the client's secret and PKCE, but takes a code any number of times, as a careless provider would. */
final class SmallProvider implements AutoCloseable {
    static final String CLIENT = "shortlist";
    static final String SECRET = "the-clients-secret";
    static final RSAKey FIRST_KEY = newKey("first");

    private record Grant(String challenge, String idToken) {}

    final AtomicInteger keyFetches = new AtomicInteger();
    volatile RSAKey key = FIRST_KEY;
    volatile boolean down;

    private final HttpServer server;
    private final Map<String, Grant> grants = new ConcurrentHashMap<>();

    SmallProvider() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(
                "/.well-known/openid-configuration", exchange -> answer(exchange, 200, """
                {"issuer": "URL", "authorization_endpoint": "URL/authorize", "token_endpoint": "URL/token", "jwks_uri": "URL/keys",
                 "subject_types_supported": ["public"], "response_types_supported": ["code"], "id_token_signing_alg_values_supported": ["RS256"]}
                """.replace("URL", issuer())));
        server.createContext("/keys", exchange -> {
            keyFetches.incrementAndGet();
            answer(exchange, 200, new JWKSet(key).toString());
        });
        server.createContext("/token", this::exchangeCode);
        server.start();
    }

    static RSAKey newKey(String id) {
        return assertDoesNotThrow(() -> new RSAKeyGenerator(2048).keyID(id).generate());
    }

    String issuer() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @SuppressWarnings("JavaUtilDate")
    static Date inMinutes(int minutes) {
        return Date.from(Instant.now().plus(Duration.ofMinutes(minutes)));
    }

    JWTClaimsSet.Builder claims(String subject, String name, String... groups) {
        return new JWTClaimsSet.Builder()
                .issuer(issuer())
                .audience(CLIENT)
                .subject(subject)
                .issueTime(inMinutes(0))
                .expirationTime(inMinutes(5))
                .claim("name", name)
                .claim("groups", List.of(groups));
    }

    String token(JWTClaimsSet.Builder claims) {
        return sign(claims, key, key.getKeyID());
    }

    static String sign(JWTClaimsSet.Builder claims, RSAKey with, String keyId) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(keyId).build(), claims.build());
        assertDoesNotThrow(() -> token.sign(new RSASSASigner(with)));
        return token.serialize();
    }

    /** Signs a browser in at the address that Shortlist has sent it to, and returns the path and query that it is sent back to. */
    String authorize(String address, Function<String, String> idTokenOfNonce) {
        assertThat(address).startsWith(issuer() + "/authorize?");
        Map<String, String> asked = form(URI.create(address).getRawQuery());
        assertThat(asked)
                .containsEntry("response_type", "code")
                .containsEntry("code_challenge_method", "S256")
                .containsEntry("client_id", CLIENT);
        String code = UUID.randomUUID().toString();
        grants.put(code, new Grant(asked.get("code_challenge"), idTokenOfNonce.apply(asked.get("nonce"))));
        return URI.create(asked.get("redirect_uri")).getPath() + "?code=" + code + "&state=" + asked.get("state");
    }

    private void exchangeCode(HttpExchange exchange) throws IOException {
        Map<String, String> sent = form(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Grant grant = grants.get(sent.get("code"));
        String challenge = BaseEncoding.base64Url()
                .omitPadding()
                .encode(Hashing.sha256()
                        .hashString(sent.get("code_verifier"), UTF_8)
                        .asBytes());
        String login = "Basic " + BaseEncoding.base64().encode((CLIENT + ":" + SECRET).getBytes(UTF_8));
        if (grant != null
                && grant.challenge.equals(challenge)
                && login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            answer(
                    exchange,
                    200,
                    Json.write(Map.of("access_token", "opaque", "token_type", "Bearer", "id_token", grant.idToken)));
        } else {
            answer(exchange, 400, "{\"error\": \"invalid_grant\"}");
        }
    }

    private static Map<String, String> form(String encoded) {
        return Maps.transformValues(
                Splitter.on('&').withKeyValueSeparator('=').split(encoded), value -> URLDecoder.decode(value, UTF_8));
    }

    private void answer(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(down ? 503 : status, 0);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
