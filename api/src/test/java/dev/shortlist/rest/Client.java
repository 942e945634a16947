package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.atlassian.oai.validator.OpenApiInteractionValidator;
import com.atlassian.oai.validator.model.Request;
import com.atlassian.oai.validator.model.SimpleResponse;
import com.atlassian.oai.validator.report.ValidationReport;
import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Real HTTP to a server on this machine. Every response must fit the OpenAPI file. */
record Client(int port, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final OpenApiInteractionValidator VALIDATOR = OpenApiInteractionValidator.createForSpecificationUrl(
                    "/rest/openapi.yaml")
            .build();

    private static final Map<String, String> SESSIONS = new ConcurrentHashMap<>();

    record Reply(int status, String body, HttpHeaders headers) {
        /** Returns a cookie that the reply sets, as NAME=VALUE, or an empty string. */
        String cookie(String name) {
            return headers.allValues("Set-Cookie").stream()
                    .filter(cookie -> cookie.startsWith(name + "="))
                    .map(cookie -> cookie.replaceFirst(";.*", ""))
                    .findFirst()
                    .orElse("");
        }

        String location() {
            return headers.firstValue("Location").orElse("");
        }

        JsonNode json() {
            return Json.parse(body.getBytes(UTF_8));
        }

        JsonNode json(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return json();
        }

        /** The mistakes that a problem document lists. */
        List<String> errors(int expected) {
            return json(expected)
                    .path("errors")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
        }
    }

    static ValidationReport validate(String method, String path, int status, String type, String body) {
        return VALIDATOR.validateResponse(
                path,
                Request.Method.valueOf(method),
                SimpleResponse.Builder.status(status)
                        .withContentType(type)
                        .withBody(body)
                        .build());
    }

    Reply get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    /** In a body, ' stands for ". */
    Reply send(String method, String path, String body, String... headers) {
        return send(method, path, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')), headers);
    }

    Reply send(String method, String path, byte[] body, String... headers) {
        return send(method, path, HttpRequest.BodyPublishers.ofByteArray(body), headers);
    }

    Reply send(String method, String path, HttpRequest.BodyPublisher body, String... headers) {
        Reply reply = unchecked(method, path, body, headers);
        ValidationReport report = validate(
                method,
                URI.create(path).getRawPath(),
                reply.status,
                reply.headers.firstValue("Content-Type").orElse(""),
                reply.body);
        assertThat(report.hasErrors())
                .as("%s %s: %s %s", method, path, report.getMessages(), reply.body)
                .isFalse();
        return reply;
    }

    /** For what the OpenAPI file does not describe. */
    Reply unchecked(String method, String path, HttpRequest.BodyPublisher body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, body)
                // A server that stops waits a second for each idle connection.
                .header("Connection", "close")
                .timeout(Duration.ofMinutes(1));
        if (headers.length > 0) {
            request.headers(headers);
        }
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.body(), response.headers());
    }

    /** Returns the Cookie header of this client's session in the console, and signs in the first time. */
    String cookie() {
        return SESSIONS.computeIfAbsent(
                token,
                unused -> new Client(port, null)
                        .unchecked("POST", "/sign-in", HttpRequest.BodyPublishers.ofString("token=" + token))
                        .cookie("shortlist"));
    }

    /** Requests a page of the console, with a Cookie header. */
    Reply page(String path, String cookie) {
        return new Client(port, null).unchecked("GET", path, HttpRequest.BodyPublishers.noBody(), "Cookie", cookie);
    }

    /** Returns the CSRF token that the console's pages give a session. */
    String proof(String cookie) {
        return Pattern.compile("\\p{XDigit}{64}")
                .matcher(page("/segments", cookie).body())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    /** Posts a form of the console, as its pages do. */
    Reply post(String path, String form, String cookie) {
        return new Client(port, null)
                .unchecked(
                        "POST",
                        path,
                        HttpRequest.BodyPublishers.ofString(form),
                        "Cookie",
                        cookie,
                        "X-CSRF-Token",
                        proof(cookie),
                        "HX-Request",
                        "true",
                        "Content-Type",
                        "application/x-www-form-urlencoded");
    }

    /** Polls a run until it passes the test. */
    JsonNode await(Object run, Predicate<JsonNode> test) {
        return org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(50))
                .until(() -> get("/api/runs/" + run).json(200), test);
    }

    JsonNode awaitEnd(Object run) {
        return await(run, json -> !json.path("status").asText().matches("queued|running"));
    }
}
