package dev.shortlist.benchmarks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.json.Json;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls a server on this machine as a program would, and waits for the jobs that it starts. */
record Rest(HttpClient http, int port, String token) {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Map<String, String> SESSIONS = new ConcurrentHashMap<>();

    /** Returns the result of a request. In the body, ' stands for ". */
    JsonNode post(String path, String body) {
        return result(request(path).POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    JsonNode get(String path) {
        return result(request(path));
    }

    JsonNode upload(String method, String path, Path file, String type) {
        try {
            return result(
                    request(path).header("Content-Type", type).method(method, HttpRequest.BodyPublishers.ofFile(file)));
        } catch (FileNotFoundException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Saves the answer to a request of REST or of the console. */
    HttpResponse<Path> save(String path, String type, Path file) {
        HttpResponse<Path> response = send(
                request(path).header("Accept", type).header("Cookie", path.startsWith("/api/") ? "" : session()),
                HttpResponse.BodyHandlers.ofFile(file, CREATE, WRITE, TRUNCATE_EXISTING));
        Preconditions.checkState(
                response.statusCode() == 200, "%s answered %s; see %s", path, response.statusCode(), file);
        return response;
    }

    /** Returns the cookie of this token's session in the console, and signs in the first time. */
    private String session() {
        return SESSIONS.computeIfAbsent(
                token,
                unused -> send(
                                request("/sign-in").POST(HttpRequest.BodyPublishers.ofString("token=" + token)),
                                HttpResponse.BodyHandlers.discarding())
                        .headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow()
                        .replaceFirst(";.*", ""));
    }

    private JsonNode result(HttpRequest.Builder request) {
        HttpResponse<byte[]> response = send(request, HttpResponse.BodyHandlers.ofByteArray());
        JsonNode answer = Json.parse(response.body());
        while (answer.path("status").asText().matches("queued|running")) {
            Uninterruptibles.sleepUninterruptibly(POLL);
            answer = Json.parse(send(
                            request(response.headers().firstValue("Location").orElseThrow()),
                            HttpResponse.BodyHandlers.ofByteArray())
                    .body());
        }
        Preconditions.checkState(
                response.statusCode() < 300 && !answer.path("status").asText().equals("failed"),
                "%s: %s",
                response.uri(),
                answer);
        return answer;
    }

    /** Saves a release's list, and returns how many customers it has. */
    long download(long release, Path file) {
        return save("/api/releases/" + release + "/audience", "text/csv", file)
                .headers()
                .firstValueAsLong("Shortlist-Count")
                .orElseThrow();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Authorization", "Bearer " + token);
    }

    private <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        return http.sendAsync(request.build(), body).join();
    }
}
