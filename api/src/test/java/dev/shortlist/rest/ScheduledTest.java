package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.sun.net.httpserver.HttpServer;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.cli.Cli;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.request.DefinitionsFile;
import dev.shortlist.service.Services;
import dev.shortlist.signin.SignInSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Servers on a clock that the test sets, and a real receiver for their webhook. */
abstract class ScheduledTest {
    /** Runs on from wherever it is set. */
    static final class TestClock extends Clock {
        private volatile Duration offset = Duration.ZERO;

        void set(String moment) {
            offset =
                    Duration.between(Instant.now(), OffsetDateTime.parse(moment).toInstant());
        }

        @Override
        public Instant instant() {
            return Instant.now().plus(offset);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }

    @TempDir
    Path directory;

    final TestClock clock = new TestClock();
    final BlockingQueue<String> posts = new LinkedBlockingQueue<>();

    /** How many more posts the receiver answers with 503. */
    final AtomicInteger refusals = new AtomicInteger();

    Services services;
    Client admin;
    SignInSettings signIn = SignInSettings.DEFAULT;

    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private HttpServer receiver;
    private Workspace.Address address;

    @BeforeEach
    void open() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/hook/secret", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            boolean taken = refusals.getAndUpdate(left -> Math.max(0, left - 1)) == 0;
            if (taken) {
                posts.add(body);
            }
            exchange.sendResponseHeaders(taken ? 204 : 503, -1);
            exchange.close();
        });
        receiver.start();
        address = new Workspace.Address(directory.resolve("workspace").toString(), catalog());
        services = Services.open(address, EngineTest.SPARK, clock);
        Files.write(directory.resolve("m.pmml"), Pmml.sumOf("x"));
        customers(100, id -> Integer.toString(id));
    }

    @AfterEach
    void close() throws Exception {
        stopServers();
        receiver.stop(0);
        if (services != null) {
            services.close();
        }
    }

    /** Null for SQLite. */
    String catalog() {
        return null;
    }

    Cli cli() {
        return new Cli(Path.of(address.folder()), address.catalog());
    }

    void customers(int count, IntFunction<String> x) throws IOException {
        Files.writeString(
                directory.resolve("customers.csv"),
                "id,x,email\n"
                        + IntStream.rangeClosed(1, count)
                                .mapToObj(id -> "K" + id + "," + x.apply(id) + ",c" + id + "@example.com\n")
                                .collect(joining()));
    }

    /** In the file, WEBHOOK stands for the receiver's URL. */
    List<DefinitionsFile.Applied> apply(String yaml) throws IOException {
        return DefinitionsFile.apply(
                services,
                Caller.ofCommandLine(),
                Files.writeString(
                        directory.resolve("shortlist.yaml"),
                        yaml.replace(
                                "WEBHOOK",
                                "http://127.0.0.1:" + receiver.getAddress().getPort() + "/hook/secret")),
                Set.of());
    }

    /** With a catalog connection of its own. Clients talk to the last. */
    void startServer() {
        Services own = Services.open(address, EngineTest.SPARK, clock);
        Server server = Server.start(own, Listener.onLoopback(), signIn, null);
        running.push(own);
        running.push(server);
        admin = new Client(
                server.port(),
                admin == null ? services.tokens().add(Caller.ofCommandLine(), "root", Role.ADMIN) : admin.token());
    }

    void stopServers() throws Exception {
        while (!running.isEmpty()) {
            running.pop().close();
        }
    }

    Client client(String name, Role role) {
        return new Client(admin.port(), services.tokens().add(Caller.ofCommandLine(), name, role));
    }

    /** The next notification, which must be of this event and date. */
    JsonNode told(String event, String date) throws InterruptedException {
        String body = posts.poll(90, TimeUnit.SECONDS);
        assertThat(body)
                .isNotNull()
                .doesNotContainPattern("\\bK\\d|@example|private")
                .doesNotContain(directory.toString());
        JsonNode news = Json.parse(body.getBytes(UTF_8));
        assertThat(news.path("event").asText() + " " + news.path("date").asText())
                .as(body)
                .isEqualTo(event + " " + date);
        return news;
    }

    /** Each as its time and status, the oldest first, once the schedules have been looked at again. */
    List<String> firings(String campaign) {
        services.scheduler().tick();
        return Lists.reverse(services.schedules()
                        .show(Caller.ofCommandLine(), campaign)
                        .firings())
                .stream()
                .map(firing -> firing.due() + " " + firing.status())
                .toList();
    }
}
