package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.QUERY;

import com.google.common.io.Resources;
import dev.shortlist.service.Services;
import java.util.Map;

/** The routes that need no token: the health check and the API documentation. */
final class OpenRoutes {
    private static final String SWAGGER_UI = "/META-INF/resources/webjars/swagger-ui/5.35.1/";

    private record Asset(String resource, String type) {}

    private static final Map<String, Asset> ASSETS = Map.of(
            "/openapi.yaml", new Asset("/rest/openapi.yaml", "application/yaml"),
            "/docs", new Asset("/rest/docs.html", "text/html; charset=utf-8"),
            "/docs/start.js", new Asset("/rest/start.js", "text/javascript"),
            "/docs/swagger-ui.css", new Asset(SWAGGER_UI + "swagger-ui.css", "text/css"),
            "/docs/swagger-ui-bundle.js",
                    new Asset(SWAGGER_UI + "swagger-ui-bundle.js", "text/javascript; charset=utf-8"));

    private OpenRoutes() {}

    static boolean isOpen(String path) {
        String plain = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
        return plain.equals("/health") || ASSETS.containsKey(plain);
    }

    static void add(Routes routes, Services services) {
        routes.get(
                "/health",
                call -> {
                    boolean up = services.engine().catalog().isReachable()
                            && !services.engine().spark().hasDied();
                    call.reply(up ? 200 : 503, Map.of("status", up ? "up" : "down"));
                },
                QUERY);
        ASSETS.forEach((path, asset) -> routes.get(
                path,
                call -> call.context()
                        .contentType(asset.type)
                        .result(Resources.toByteArray(Resources.getResource(OpenRoutes.class, asset.resource))),
                QUERY));
    }
}
