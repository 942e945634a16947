package dev.shortlist.signin;

import com.google.common.collect.Sets;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** What the provider publishes about itself: its endpoints, and a checker of its tokens with its signing keys. */
record Discovery(
        OIDCProviderMetadata metadata, DefaultJWTProcessor<SecurityContext> tokens, AtomicBoolean keysAreReachable) {
    static final int TIMEOUT_MILLIS = 5000;

    /** The keys are fetched at most twice in this time, however many unknown key ids arrive. */
    private static final Duration KEY_FETCH_INTERVAL = Duration.ofSeconds(10);

    private static final int MAX_KEYS_BYTES = 1 << 20;
    private static final int CLOCK_SKEW_SECONDS = 5;

    static Discovery of(ProviderSettings settings) throws IOException, GeneralException {
        OIDCProviderMetadata metadata =
                OIDCProviderMetadata.resolve(new Issuer(settings.issuer()), TIMEOUT_MILLIS, TIMEOUT_MILLIS);
        Stream.of(metadata.getAuthorizationEndpointURI(), metadata.getTokenEndpointURI(), metadata.getJWKSetURI())
                .forEach(endpoint -> ProviderSettings.requireSecure(String.valueOf(endpoint)));
        AtomicBoolean reachable = new AtomicBoolean(true);
        ResourceRetriever http = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_KEYS_BYTES);
        ResourceRetriever watched = url -> {
            try {
                Resource fetched = http.retrieveResource(url);
                reachable.set(true);
                return fetched;
            } catch (IOException e) {
                reachable.set(false);
                throw e;
            }
        };
        JWKSource<SecurityContext> keys = JWKSourceBuilder.create(
                        metadata.getJWKSetURI().toURL(), watched)
                .refreshAheadCache(false)
                .rateLimited(KEY_FETCH_INTERVAL.toMillis())
                .outageTolerant(settings.maxAge().toMillis())
                .build();
        DefaultJWTClaimsVerifier<SecurityContext> claims = new DefaultJWTClaimsVerifier<>(
                settings.clientId(),
                new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
                Set.of("sub", "exp", "iat"));
        claims.setMaxClockSkew(CLOCK_SKEW_SECONDS);
        DefaultJWTProcessor<SecurityContext> tokens = new DefaultJWTProcessor<>();
        tokens.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        // These are the algorithms with a public key. A token with a shared secret or no signature is refused.
        tokens.setJWSKeySelector(
                new JWSVerificationKeySelector<>(Sets.union(JWSAlgorithm.Family.RSA, JWSAlgorithm.Family.EC), keys));
        tokens.setJWTClaimsSetVerifier(claims);
        return new Discovery(metadata, tokens, reachable);
    }
}
