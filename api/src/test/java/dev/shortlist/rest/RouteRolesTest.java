package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tries every route of the server as every role and as nobody, against the expectations in route-roles.txt. A route with no line there fails. */
class RouteRolesTest extends ServedTest {
    private static final String EVERYONE = "everyone";

    /**
     * @param roles the roles that may use the route, besides the admin
     * @param sample a query if it starts with a question mark, and otherwise a body
     */
    private record Route(String method, String path, List<String> roles, String sample) {
        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    private static List<Route> expectations() throws IOException {
        List<Route> routes = new ArrayList<>();
        for (String line : Resources.readLines(Resources.getResource("route-roles.txt"), UTF_8)) {
            List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(line.replaceFirst("[|].*", ""));
            if (!line.isBlank() && !line.startsWith("#")) {
                routes.add(new Route(
                        words.get(0),
                        words.get(1),
                        words.subList(2, words.size()),
                        line.replaceFirst("[^|]*[|]? *", "")));
            }
        }
        return routes;
    }

    private Client viewer() {
        return new Client(server.port(), services.tokens().add(Caller.ofCommandLine(), "the-viewer", Role.VIEWER));
    }

    /** Makes a source, segment, model and campaign named x, run 1 and release 1, and two evaluations, of which the second has revenue. */
    private void fillTheWorkspace() {
        firstRun();
        analyst.send(
                        "PUT",
                        "/api/campaigns/x",
                        "{'segment': 'x', 'model': 'x', 'top': 50, 'control': '20%', 'per': 'email'}")
                .json(201);
        analyst.send("POST", "/api/campaigns/x/releases", "").json(201);
        analyst.send("PUT", "/api/sources/sales?key=id", "id\n5\n6\n7\nUNMATCHED\n", "Content-Type", "text/csv")
                .json(201);
        analyst.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'sales'}").json(201);
        analyst.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'x', 'response': 'x > 100', 'value': 'x'}")
                .json(201);
    }

    @Test
    void everyRouteAdmitsExactlyTheRolesThatAreStatedForIt() throws IOException {
        List<Route> expected = expectations();
        assertThat(server.routes().stream().filter(route -> !route.startsWith("GET /assets/")))
                .containsExactlyInAnyOrderElementsOf(Lists.transform(expected, Route::toString));
        fillTheWorkspace();
        Map<String, Client> clients =
                Map.of("viewer", viewer(), "modeler", modeler, "analyst", analyst, "admin", admin);
        List<String> wrong = new ArrayList<>();
        expected.forEach(route -> {
            Client.Reply anonymous = send(new Client(server.port(), null), route, "x", "1");
            boolean turnedAway = anonymous.status() == 401 && !route.path.startsWith("/sign-in")
                    || anonymous.location().startsWith("/sign-in");
            if (turnedAway == route.roles.contains(EVERYONE)) {
                wrong.add(route + " gave nobody " + anonymous.status());
            }
            // Signing out would end the session that the other routes use.
            if (!route.roles.contains(EVERYONE) && !route.path.equals("/sign-out")) {
                clients.forEach((role, client) -> {
                    boolean may = role.equals("admin") || route.roles.contains(role);
                    // A role that may change something names what does not exist, so that the workspace stays as it is.
                    int status = (may && !route.method.equals("GET")
                                    ? send(client, route, "none", "99")
                                    : send(client, route, "x", "1"))
                            .status();
                    if (may ? status == 401 || status == 403 || status >= 500 : status != 403) {
                        wrong.add(route + " gave the " + role + " " + status);
                    }
                });
            }
        });
        assertThat(wrong).isEmpty();
    }

    @Test
    void nothingThatAViewerCanReadHasACustomerOrAControlThatWouldBeRefused() throws IOException {
        fillTheWorkspace();
        Client viewer = viewer();
        expectations().forEach(route -> {
            if (route.method.equals("GET") && route.roles.contains("viewer")) {
                assertThat(send(viewer, route, "x", "1").body())
                        .as("%s", route)
                        .doesNotContain("@example.com", "a/b c", "UNMATCHED", "secret", "hx-get")
                        .doesNotContainPattern(
                                "(?s)hx-post=\"(?!/sign-out)((?!</form>).)*<button(?! type=\"button\")|hx-trigger=\"load");
            }
        });
        assertThat(analyst.get("/api/evaluations/1").body()).contains("unmatched_examples", "UNMATCHED");
        assertThat(viewer.get("/api/evaluations/2").json(200).path("responders").asInt())
                .isEqualTo(101);
        assertThat(viewer.post("/sign-out", "", viewer.cookie()).headers().firstValue("HX-Redirect"))
                .contains("/sign-in");
    }

    private Client.Reply send(Client client, Route route, String name, String id) {
        boolean isQuery = route.sample.startsWith("?");
        String path = route.path.replace("{name}", name).replaceAll("\\{\\w+}", id) + (isQuery ? route.sample : "");
        String body = isQuery ? "" : route.sample.replace("NAME", name);
        if (client.token() == null || path.matches("/api/.*|/metrics")) {
            return client.unchecked(route.method, path, HttpRequest.BodyPublishers.ofString(body));
        }
        return route.method.equals("GET")
                ? client.page(path, client.cookie())
                : client.post(path, body, client.cookie());
    }
}
