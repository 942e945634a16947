package dev.shortlist.signin;

import com.google.common.base.Suppliers;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Actor;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** An OpenID Connect provider. It is first contacted when someone needs it, so the server starts while the provider is down. */
final class Provider {
    private static final String CALLBACK = "/sign-in/callback";

    /** After discovery has failed, it is not tried again for this long. */
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

    /** Someone whom the provider has vouched for, their groups, and the roles of those groups, which may be none. */
    record Person(Actor actor, List<String> groups, Set<Role> roles) {}

    private final ProviderSettings settings;
    private final Supplier<Optional<Discovery>> attempt;
    private volatile @Nullable Discovery discovery;

    Provider(ProviderSettings settings) {
        this.settings = settings;
        attempt = Suppliers.memoizeWithExpiration(this::discover, RETRY_AFTER);
    }

    ProviderSettings settings() {
        return settings;
    }

    /** Returns the provider's address at which the browser signs in. */
    URI authorizationUrl(PendingSignIn pending) {
        Scope scope = Scope.parse("openid " + settings.scopes());
        return new AuthenticationRequest.Builder(
                        ResponseType.CODE, scope, new ClientID(settings.clientId()), callback())
                .endpointURI(discovered().metadata().getAuthorizationEndpointURI())
                .state(new State(pending.state()))
                .nonce(new Nonce(pending.nonce()))
                .codeChallenge(new CodeVerifier(pending.verifier()), CodeChallengeMethod.S256)
                .build()
                .toURI();
    }

    /** Exchanges the code that the browser has brought back for an ID token, and checks that token. */
    Person finish(PendingSignIn pending, String code) {
        try {
            TokenResponse response =
                    OIDCTokenResponseParser.parse(tokenRequest(pending, code).send());
            if (!(response instanceof OIDCTokenResponse granted)
                    || granted.getOIDCTokens().getIDToken() == null) {
                throw refused(
                        response.indicatesSuccess()
                                ? "the provider sent no ID token"
                                : "the provider answered "
                                        + Names.quote(String.valueOf(response.toErrorResponse()
                                                .getErrorObject()
                                                .getCode()))
                                        + ". If that happens again, an operator should check SHORTLIST_OIDC_CLIENT_ID and SHORTLIST_OIDC_CLIENT_SECRET");
            }
            IDTokenValidator validator = new IDTokenValidator(
                    new Issuer(settings.issuer()),
                    new ClientID(settings.clientId()),
                    discovered().tokens().getJWSKeySelector(),
                    null);
            return person(validator
                    .validate(granted.getOIDCTokens().getIDToken(), new Nonce(pending.nonce()))
                    .toJWTClaimsSet());
        } catch (BadJOSEException | JOSEException e) {
            throw failure(e);
        } catch (IOException | GeneralException e) {
            throw unreachable(e);
        }
    }

    /** Checks a bearer token's signature, algorithm, issuer, audience and age. */
    Person check(String token) {
        try {
            JWT parsed = parse(token);
            JWTClaimsSet claims = discovered().tokens().process(parsed, null);
            if (claims.getIssueTime().toInstant().plus(settings.maxAge()).isBefore(Instant.now())) {
                throw refused("the token is older than the " + settings.maxAge().toSeconds()
                        + " seconds of SHORTLIST_OIDC_MAX_AGE");
            }
            return person(claims);
        } catch (BadJOSEException | JOSEException e) {
            throw failure(e);
        }
    }

    private static JWT parse(String token) {
        try {
            return JWTParser.parse(token);
        } catch (ParseException | RuntimeException e) {
            throw refused("the token is neither Shortlist's nor a JWT");
        }
    }

    private HTTPRequest tokenRequest(PendingSignIn pending, String code) {
        URI endpoint = discovered().metadata().getTokenEndpointURI();
        ClientID client = new ClientID(settings.clientId());
        AuthorizationCodeGrant grant = new AuthorizationCodeGrant(
                new AuthorizationCode(code), callback(), new CodeVerifier(pending.verifier()));
        TokenRequest.Builder builder = settings.secret() == null
                ? new TokenRequest.Builder(endpoint, client, grant)
                : new TokenRequest.Builder(endpoint, new ClientSecretBasic(client, settings.secret()), grant);
        HTTPRequest request = builder.build().toHTTPRequest();
        request.setConnectTimeout(Discovery.TIMEOUT_MILLIS);
        request.setReadTimeout(Discovery.TIMEOUT_MILLIS);
        return request;
    }

    private Person person(JWTClaimsSet claims) {
        String name = Stream.of("name", "preferred_username", "email")
                .map(claims::getClaim)
                .filter(claim -> claim instanceof String text && !text.isBlank())
                .map(Object::toString)
                .findFirst()
                .orElse(claims.getSubject());
        Object listed = claims.getClaim(settings.groupsClaim());
        List<String> groups = (listed instanceof List<?> several ? several.stream() : Stream.ofNullable(listed))
                .map(Objects::toString)
                .toList();
        Set<Role> roles = groups.stream()
                .flatMap(group -> settings.roles().get(group).stream())
                .collect(Collectors.toSet());
        return new Person(Actor.person(settings.issuer(), claims.getSubject(), name), groups, roles);
    }

    private URI callback() {
        return URI.create(settings.publicUrl() + CALLBACK);
    }

    private Discovery discovered() {
        Discovery known = discovery;
        if (known == null) {
            known = attempt.get().orElseThrow(Provider::unavailable);
            discovery = known;
        }
        return known;
    }

    private Optional<Discovery> discover() {
        try {
            return Optional.of(Discovery.of(settings));
        } catch (IOException | GeneralException | ShortlistException e) {
            LoggerFactory.getLogger(Provider.class)
                    .warn("The discovery of {} failed: {}", settings.issuer(), e.toString());
            return Optional.empty();
        }
    }

    /** Converts a failed check of a token to an error, which says whether the token is invalid or the provider's signing keys cannot be fetched. */
    private ShortlistException failure(Exception cause) {
        if (cause instanceof RateLimitReachedException
                && discovered().keysAreReachable().get()) {
            return refused("the token's signing key is unknown");
        }
        return cause instanceof KeySourceException
                ? unreachable(cause)
                : refused(Names.shorten(String.valueOf(cause.getMessage())));
    }

    private static ShortlistException refused(String why) {
        return ShortlistException.invalid("The sign-in was refused: " + why + ".");
    }

    private static ShortlistException unreachable(Exception cause) {
        // The message of a parser's error could quote the provider's answer, with its tokens.
        LoggerFactory.getLogger(Provider.class)
                .warn("The provider gave no usable answer: {}", cause.getClass().getName());
        return unavailable();
    }

    private static ShortlistException unavailable() {
        return ShortlistException.busy(
                "The sign-in provider cannot be reached, or does not call itself exactly what SHORTLIST_OIDC_ISSUER says. Try again later, or use a token of Shortlist's own. The server's log has the cause.");
    }
}
