package dev.shortlist.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.campaign.definition.WebhookFormat;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhooksTest {
    private static final Instant NOW = Instant.parse("2027-01-04T06:00:00Z");

    private static Notification saying(String text) {
        return new Notification(
                "1", Firing.Status.FAILED, "week", LocalDate.EPOCH, null, null, null, null, List.of(), text, text);
    }

    private static JsonNode body(WebhookFormat format, String text) {
        return Json.parse(WebhookBodies.of(saying(text), format).getBytes(UTF_8));
    }

    @Test
    void eachChatToolGetsOnlyTheFieldsThatItDocumentsAndNoMarkup() {
        assertThat(body(WebhookFormat.SLACK, "R&D <!here> *x*").toString())
                .isEqualTo("{\"text\":\"R&amp;D &lt;!here&gt; *x*\",\"mrkdwn\":false}");
        assertThat(body(WebhookFormat.GOOGLE_CHAT, "``` *x*").toString()).isEqualTo("{\"text\":\"```''' *x*```\"}");
        JsonNode teams = body(WebhookFormat.TEAMS, "[a](b) \"c\"");
        assertThat(teams.path("type").asText()).isEqualTo("message");
        assertThat(teams.at("/attachments/0/contentType").asText())
                .isEqualTo("application/vnd.microsoft.card.adaptive");
        assertThat(teams.at("/attachments/0/content/body/0/inlines/0").toString())
                .isEqualTo("{\"type\":\"TextRun\",\"text\":\"[a](b) \\\"c\\\"\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            |                              | 2
        503 |                              | 2
        429 | 3600                         | 3600
        503 | Mon, 4 Jan 2027 06:01:00 GMT | 60
        429 | soon                         | 2
        429 | 90000                        |
        400 |                              |
        404 | 5                            |
        """)
    void onlyATransientFaultIsRetriedAndNoSoonerThanAsked(Integer status, String retryAfter, Long seconds) {
        assertThat(WebhookRetry.nextAttempt(new WebhookRetry.Fault("", status, retryAfter), 0, NOW, NOW))
                .isEqualTo(Optional.ofNullable(seconds).map(NOW::plusSeconds));
    }

    @Test
    void aRefusedPostDoesNotHoldUpTheNextAndRetryAfterHoldsUpAll(@TempDir Path directory) throws IOException {
        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.getResponseHeaders().add("Retry-After", "7200");
            exchange.sendResponseHeaders(received.size() == 1 ? 400 : 429, -1);
            exchange.close();
        });
        receiver.start();
        try (Workspace workspace =
                Workspace.open(new Workspace.Address(directory.toString(), null), Clock.fixed(NOW, ZoneOffset.UTC))) {
            Schedule schedule = new Schedule(
                    "",
                    "UTC",
                    null,
                    null,
                    null,
                    false,
                    "http://127.0.0.1:" + receiver.getAddress().getPort(),
                    WebhookFormat.GOOGLE_CHAT,
                    null);
            Webhooks webhooks = new Webhooks(workspace.catalog(), campaign -> Optional.of(schedule));
            Stream.of("a", "b", "c").map(WebhooksTest::saying).forEach(webhooks::add);
            IntStream.range(0, 4).forEach(turn -> webhooks.sendDue());
            assertThat(received).containsExactly("{\"text\":\"```a```\"}", "{\"text\":\"```b```\"}");
            assertThat(List.of(webhooks.countAbandoned(), webhooks.countWaiting()))
                    .containsExactly(1L, 2L);
        } finally {
            receiver.stop(0);
        }
    }
}
