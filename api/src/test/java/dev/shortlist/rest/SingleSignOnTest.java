package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.shortlist.access.Role;
import dev.shortlist.signin.SignInSettings;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Signing in through a provider, in the console and over REST. */
class SingleSignOnTest extends ScheduledTest {
    private SmallProvider provider;

    @BeforeEach
    void startTheProvider() throws IOException {
        provider = new SmallProvider();
        signIn = SignInSettings.read(environment(provider.issuer()));
        startServer();
    }

    @AfterEach
    void stopTheProvider() {
        provider.close();
    }

    private static Map<String, String> environment(String issuer) {
        return Map.of(
                "SHORTLIST_OIDC_ISSUER",
                issuer,
                "SHORTLIST_OIDC_CLIENT_ID",
                SmallProvider.CLIENT,
                "SHORTLIST_OIDC_CLIENT_SECRET",
                SmallProvider.SECRET,
                "SHORTLIST_PUBLIC_URL",
                "https://shortlist.example/",
                "SHORTLIST_OIDC_ROLES",
                "crm=analyst, science=modeler, board=viewer",
                "SHORTLIST_OIDC_CONTACT",
                "the help desk");
    }

    private Client bearer(String token) {
        return new Client(admin.port(), token);
    }

    private Client person(String subject, String name, String... groups) {
        return bearer(provider.token(provider.claims(subject, name, groups)));
    }

    /** A browser that is on its way back from the provider. */
    private record Return(String path, String cookie) {}

    private Return visitProvider(String next, Function<String, String> idTokenOfNonce) {
        Client.Reply away = admin.page("/sign-in/provider?next=" + URLEncoder.encode(next, UTF_8), "");
        return new Return(provider.authorize(away.location(), idTokenOfNonce), away.cookie("shortlist-sign-in"));
    }

    private Return visitProvider(String next, String... groups) {
        return visitProvider(
                next,
                nonce -> provider.token(provider.claims("7", "Lead", groups).claim("nonce", nonce)));
    }

    private Client.Reply comeBack(Return browser) {
        return admin.page(browser.path, browser.cookie);
    }

    @Test
    void aPersonSignsInAtOneServerComesBackToAnotherAndGetsThePageThatTheyAskedFor() throws IOException {
        Return browser = visitProvider("/runs?offset=50", "crm", "science", "canteen");
        startServer();
        Client.Reply back = comeBack(browser);
        assertThat(back.body()).contains("url=/runs?offset=50");
        assertThat(admin.page("/runs", back.cookie("shortlist")).body()).contains("Lead (analyst+modeler)");
        assertThat(admin.get("/api/audit?action=signed+in")
                        .json(200)
                        .at("/0/actor")
                        .asText())
                .isEqualTo("Lead <" + provider.issuer() + "#7>");
        try (Stream<Path> files = Files.list(directory.resolve("workspace"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(new String(Files.readAllBytes(file), UTF_8))
                        .doesNotContain(
                                SmallProvider.SECRET,
                                "eyJ",
                                back.cookie("shortlist").substring("shortlist=".length()));
            }
        }
    }

    @Test
    void aSignInEndsOnlyOnOurOwnPagesAndNeverOnADownload() {
        Map.of(
                        "https://elsewhere.example",
                        "/",
                        "//elsewhere.example",
                        "/",
                        "/\\elsewhere.example",
                        "/",
                        "/runs/../releases/1/audience",
                        "/",
                        "/releases/1/audience?x",
                        "/releases/1")
                .forEach((asked, given) -> assertThat(
                                comeBack(visitProvider(asked, "crm")).body())
                        .as(asked)
                        .contains("url=" + given + "\""));
    }

    @Test
    void aReplayedForeignOrForgedSignInGetsNoSession() {
        Return used = visitProvider("/", "crm");
        assertThat(comeBack(used).cookie("shortlist")).isNotEmpty();
        Return other = visitProvider("/", "crm");
        Map<Return, String> refused = Map.of(
                used,
                "used already",
                new Return(other.path, ""),
                "not begun in this browser",
                new Return(other.path, used.cookie),
                "not begun in this browser",
                visitProvider(
                        "/",
                        nonce -> provider.token(
                                provider.claims("7", "Lead", "crm").claim("nonce", "another"))),
                "nonce",
                visitProvider(
                        "/",
                        nonce -> new PlainJWT(provider.claims("7", "Lead", "crm")
                                        .claim("nonce", nonce)
                                        .build())
                                .serialize()),
                "Signed ID token expected");
        refused.forEach((browser, why) -> {
            Client.Reply back = comeBack(browser);
            assertThat(back.body()).contains(why);
            assertThat(back.cookie("shortlist")).isEmpty();
        });
    }

    @Test
    void someoneInNoListedGroupIsToldWhomToAsk() {
        Client.Reply back = comeBack(visitProvider("/", "canteen"));
        assertThat(back.body()).contains("Ask the help desk to add you to one of these groups: crm, science, board.");
        assertThat(back.cookie("shortlist")).isEmpty();
        assertThat(person("7", "Lead").get("/api/runs").errors(403).get(0)).contains("the help desk");
        assertThat(admin.get("/api/audit?person=lead&action=refused").json(200))
                .hasSize(2)
                .anyMatch(entry -> entry.path("detail").asText().contains("canteen"));
    }

    @Test
    void theProviderIsAskedAgainAfterAnHour() {
        String cookie = comeBack(visitProvider("/", "crm")).cookie("shortlist");
        String leaving = comeBack(visitProvider("/", "crm")).cookie("shortlist");
        for (int minutes : List.of(25, 50, 61)) {
            clock.set(Instant.now().plus(Duration.ofMinutes(minutes)).toString());
            assertThat(admin.page("/runs", cookie).status()).isEqualTo(minutes < 60 ? 200 : 303);
            admin.page("/runs", leaving);
        }
        admin.unchecked("POST", "/sign-out", HttpRequest.BodyPublishers.noBody(), "Cookie", leaving);
        assertThat(admin.page("/sign-in", leaving).location()).isEmpty();
        assertThat(admin.page("/sign-in", cookie).location()).startsWith(provider.issuer());

        assertThat(admin.page("/sign-in", cookie).body()).contains("Sign in with your company account");
    }

    @Test
    void aBearerTokenMustBeSignedByTheProviderForUsAndBeFresh() throws JOSEException {
        person("7", "Lead", "board").get("/api/runs").json(200);
        Supplier<JWTClaimsSet.Builder> claims = () -> provider.claims("7", "Lead", "crm");
        SignedJWT withPublicKeyAsSecret = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("first").build(),
                claims.get().build());
        withPublicKeyAsSecret.sign(new MACSigner(provider.key.toRSAPublicKey().getEncoded()));
        Map.of(
                        SmallProvider.sign(claims.get(), SmallProvider.newKey("other"), "first"), "Invalid signature",
                        new PlainJWT(claims.get().build()).serialize(), "Unsecured",
                        withPublicKeyAsSecret.serialize(), "algorithm",
                        provider.token(claims.get().audience("another-client")), "aud",
                        provider.token(claims.get().issuer("https://elsewhere.example")), "iss",
                        provider.token(claims.get().expirationTime(SmallProvider.inMinutes(-1))), "Expired",
                        provider.token(claims.get().issueTime(SmallProvider.inMinutes(-61))), "SHORTLIST_OIDC_MAX_AGE")
                .forEach((token, why) -> assertThat(
                                bearer(token).get("/api/runs").errors(401).get(0))
                        .contains(why)
                        .doesNotContain(token));
    }

    @Test
    void keysRotateWithoutARestartAndUnknownKeysDoNotFloodTheProvider() {
        person("7", "Lead", "crm").get("/api/runs").json(200);
        provider.key = SmallProvider.newKey("second");
        person("7", "Lead", "crm").get("/api/runs").json(200);
        for (int i = 0; i < 5; i++) {
            bearer(SmallProvider.sign(provider.claims("7", "Lead", "crm"), provider.key, "unknown-" + i))
                    .get("/api/runs")
                    .errors(401);
        }
        assertThat(provider.keyFetches.get()).isLessThan(5);
        provider.down = true;
        person("7", "Lead", "crm").get("/api/runs").json(200);
    }

    @Test
    void whileTheProviderIsDownTheServerStartsAndLocalTokensWork() {
        admin.page("/sign-in/provider", "");
        provider.down = true;
        for (int i = 0; i < 4; i++) {
            person("7", "Lead", "crm").get("/api/runs").errors(429);
        }
        startServer();
        admin.get("/api/runs").json(200);
        assertThat(admin.page("/runs", admin.cookie()).status()).isEqualTo(200);
        assertThat(person("7", "Lead", "crm").get("/api/runs").errors(429).get(0))
                .contains("cannot be reached");
        assertThat(admin.page("/sign-in/provider", "").body()).contains("cannot be reached");
    }

    @Test
    void aRenamedPersonCannotApproveTheirOwnReleaseAndANamesakeIsSomeoneElse() throws IOException {
        apply("""
                settings: {approval: true}
                sources: {s: {location: customers.csv, key: id}}
                segments: {s: {source: s}}
                models: {m: {file: m.pmml}}
                campaigns: {c: {segment: s, model: m, top: 5}}
                """);
        person("7", "lead", "crm")
                .send("POST", "/api/campaigns/c/releases", "{'score': true}")
                .json(201);
        assertThat(person("7", "Head", "crm")
                        .send("POST", "/api/releases/1/approve", "")
                        .errors(403)
                        .get(0))
                .contains("someone else must approve");
        assertThat(client("lead", Role.ANALYST)
                        .send("POST", "/api/releases/1/approve", "")
                        .json(200)
                        .at("/approval/by")
                        .asText())
                .isEqualTo("lead");
        assertThat(admin.get("/api/audit?person=Head").json(200).findValuesAsText("action"))
                .contains("refused", "released")
                .doesNotContain("approved");
        assertThat(admin.get("/api/audit?person=7&object=release+1&action=refused")
                        .json(200))
                .hasSize(1);
    }

    @Test
    void settingsThatAreUnsafeOrMistypedStopTheStart() {
        assertThatThrownBy(() -> SignInSettings.read(environment("http://login.example")))
                .hasMessageContaining("https://");
        assertThatThrownBy(() -> SignInSettings.read(
                        Map.of("SHORTLIST_OIDC_ROLES", "crm:analyst", "SHORTLIST_OIDC_CLIENT_SECRETS", "hunter2")))
                .hasMessageContainingAll("SHORTLIST_OIDC_ISSUER", "GROUP=ROLE", "SHORTLIST_OIDC_CLIENT_SECRETS")
                .hasMessageNotContaining("hunter2");
        assertThat(SignInSettings.read(environment("https://login.example")).toString())
                .doesNotContain(SmallProvider.SECRET);
    }
}
