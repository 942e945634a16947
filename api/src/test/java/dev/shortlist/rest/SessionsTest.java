package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.shortlist.access.Role;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tokens and the console's sessions, on a clock that the test sets. */
class SessionsTest extends ScheduledTest {
    private static final Instant START = Instant.parse("2027-01-04T08:00:00Z");

    @BeforeEach
    void start() {
        after(Duration.ZERO);
        startServer();
    }

    private void after(Duration time) {
        clock.set(START.plus(time).toString());
    }

    private boolean isOpen(String cookie) {
        return admin.page("/runs", cookie).status() == 200;
    }

    @Test
    void aSessionHoldsAcrossServersUntilItIsSignedOutEndedOrRevoked() throws Exception {
        List<String> cookies = Stream.of("leaves", "ended", "revoked")
                .map(name -> client(name, Role.ANALYST).cookie())
                .toList();
        stopServers();
        startServer();
        assertThat(cookies).allMatch(this::isOpen).noneMatch(cookie -> cookie.startsWith("shortlist=sl_"));
        assertThat(isOpen("shortlist=" + admin.token())).isFalse();

        admin.post("/sign-out", "", cookies.get(0));
        JsonNode open = admin.get("/api/sessions").json(200);
        assertThat(open.findValuesAsText("actor")).containsExactly("revoked", "ended");
        assertThat(admin.send("DELETE", "/api/sessions/" + open.at("/1/session"), "")
                        .status())
                .isEqualTo(204);
        assertThat(admin.send("DELETE", "/api/tokens/revoked", "").status()).isEqualTo(204);
        assertThat(cookies).noneMatch(this::isOpen);
        assertThat(cli().json("list", "sessions")).isEmpty();
        assertThat(admin.get("/api/audit?limit=4").json(200).findValuesAsText("action"))
                .containsExactly("revoked", "ended", "signed out", "signed in");
    }

    @Test
    void aSessionEndsWhenItIsIdleOrOld() {
        String idle = client("idle", Role.ANALYST).cookie();
        String busy = client("busy", Role.ANALYST).cookie();
        for (int minutes = 25; minutes < 12 * 60; minutes += 25) {
            after(Duration.ofMinutes(minutes));
            assertThat(isOpen(busy)).isTrue();
            assertThat(minutes > 30 && isOpen(idle)).isFalse();
        }
        after(Duration.ofMinutes(12 * 60 + 1));
        assertThat(isOpen(busy)).isFalse();
    }

    @Test
    void aTokenExpiresWithItsSessionAndShowsItsLastUse() {
        JsonNode made = admin.send("POST", "/api/tokens", "{'name': 'board', 'role': 'viewer', 'expires': '20m'}")
                .json(201);
        Client board = new Client(admin.port(), made.path("token").asText());
        assertThat(admin.get("/api/tokens/board").json(200).has("last_used_at")).isFalse();
        after(Duration.ofMinutes(10));
        board.get("/api/runs").json(200);
        assertThat(isOpen(board.cookie())).isTrue();
        assertThat(cli().run("list", "tokens").out())
                .containsPattern("board +viewer +\\S+ +2027-01-04T08:20\\S+ +2027-01-04T08:10")
                .doesNotContain(board.token());
        after(Duration.ofMinutes(21));
        board.get("/api/runs").errors(401);
        assertThat(isOpen(board.cookie())).isFalse();
        assertThat(admin.send("POST", "/api/tokens", "{'name': 'b', 'role': 'boss', 'expires': 'soon'}")
                        .errors(400))
                .hasSize(2);
        assertThat(cli().json("token", "add", "nightly", "--role", "viewer", "--expires", "90d")
                        .has("expires_at"))
                .isTrue();
    }

    @Test
    void anAdminMakesAndRevokesATokenInTheConsole() {
        String answer = admin.post("/tokens", "name=board&role=viewer&expires=", admin.cookie())
                .body();
        Client board = new Client(admin.port(), answer.replaceFirst("(?s).*<code>(.*)</code>.*", "$1"));
        board.get("/api/runs").json(200);
        assertThat(admin.page("/access", admin.cookie()).body())
                .contains("/tokens/board/remove", "root (admin)")
                .doesNotContain(board.token());
        admin.post("/tokens/board/remove", "", admin.cookie());
        board.get("/api/runs").errors(401);
    }

    @Test
    void aFloodOfWrongTokensIsSlowedAndRecordedOnlyInPartAndLocksNobodyOut() throws Exception {
        Client stranger = new Client(admin.port(), "sl_wrong");
        ExecutorService flood = Executors.newFixedThreadPool(40);
        List<Future<Integer>> answers = IntStream.range(0, 40)
                .mapToObj(i ->
                        flood.submit(() -> stranger.unchecked("GET", "/api/runs", HttpRequest.BodyPublishers.noBody())
                                .status()))
                .toList();
        admin.get("/api/runs").json(200);
        assertThat(answers.stream().map(Futures::getUnchecked)).containsOnly(401, 429);
        flood.shutdown();
        assertThat(admin.get("/api/audit?action=refused").json(200))
                .hasSize(10)
                .allMatch(entry -> !entry.toString().contains("sl_wrong"));
    }
}
