package dev.shortlist.rest;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.shortlist.cli.Daemons;
import dev.shortlist.json.Json;
import dev.shortlist.signin.SignInSettings;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A browser signs in at a real Keycloak. Keycloak is on localhost and Shortlist on 127.0.0.1, so the browser treats them as two sites. */
@Tag("slow")
class KeycloakIT extends BrowserTest {
    private static final String REALM = """
            {"realm": "company", "enabled": true, "groups": [{"name": "crm"}],
             "users": [
               {"username": "planner", "firstName": "Test", "lastName": "Planner", "email": "planner@example.com", "enabled": true, "groups": ["crm"],
                "credentials": [{"type": "password", "value": "synthetic"}]}],
             "clients": [
               {"clientId": "shortlist", "secret": "synthetic-secret", "redirectUris": ["URL/sign-in/callback"], "directAccessGrantsEnabled": true,
                "attributes": {"pkce.code.challenge.method": "S256"},
                "protocolMappers": [
                  {"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
                   "config": {"claim.name": "groups", "full.path": "false", "id.token.claim": "true", "access.token.claim": "true"}},
                  {"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
                   "config": {"included.client.audience": "shortlist", "access.token.claim": "true"}}]}]}
            """;

    @Test
    void aPersonSignsInKeepsTheirDraftAndUsesTheirAccessTokenOnRest() throws Exception {
        Path keycloak = Daemons.tool("keycloak");
        firstRun();
        int port = Daemons.freePort();
        int keycloakPort = Daemons.freePort();
        String url = "http://127.0.0.1:" + port;
        String issuer = "http://localhost:" + keycloakPort + "/realms/company";
        server.close();
        server = Server.start(
                services,
                new Listener("127.0.0.1", port, null, false),
                SignInSettings.read(Map.of(
                        "SHORTLIST_OIDC_ISSUER",
                        issuer,
                        "SHORTLIST_OIDC_CLIENT_ID",
                        "shortlist",
                        "SHORTLIST_OIDC_CLIENT_SECRET",
                        "synthetic-secret",
                        "SHORTLIST_PUBLIC_URL",
                        url,
                        "SHORTLIST_OIDC_ROLES",
                        "crm=analyst")),
                null);
        Files.writeString(
                Files.createDirectories(keycloak.resolve("data/import")).resolve("company-realm.json"),
                REALM.replace("URL", url));
        ProcessBuilder start = new ProcessBuilder(
                keycloak.resolve("bin/kc.sh").toString(),
                "start-dev",
                "--import-realm",
                "--db=dev-mem",
                "--http-host=127.0.0.1",
                "--http-port=" + keycloakPort);
        start.environment().put("JAVA_OPTS_APPEND", "-XX:TieredStopAtLevel=1");
        try (Daemons daemons = new Daemons(directory)) {
            daemons.start(start, "Listening on");

            open("/segments/x");
            page.getByText("Sign in with your company account").click();
            page.locator("#username").fill("planner");
            page.locator("#password").fill("synthetic");
            page.keyboard().press("Enter");
            assertThat(page.getByText("Test Planner (analyst)")).isVisible();
            assertThat(page).hasURL(url + "/segments/x");

            page.getByLabel("Filter").fill("x > 7");
            cli.json(
                    "remove",
                    "session",
                    cli.json("list", "sessions").at("/0/session").asText());
            page.reload();
            page.getByText("Sign in with your company account").click();
            assertThat(page.getByLabel("Filter")).hasValue("x > 7");

            HttpResponse<byte[]> granted = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(URI.create(issuer + "/protocol/openid-connect/token"))
                                    .header("Content-Type", "application/x-www-form-urlencoded")
                                    .POST(
                                            HttpRequest.BodyPublishers.ofString(
                                                    "grant_type=password&client_id=shortlist&client_secret=synthetic-secret&username=planner&password=synthetic"))
                                    .build(),
                            HttpResponse.BodyHandlers.ofByteArray());
            Client planner = new Client(
                    port, Json.parse(granted.body()).path("access_token").asText());
            planner.get("/api/runs/1/scores").json(200);
            planner.get("/api/audit").errors(403);
        }
    }
}
