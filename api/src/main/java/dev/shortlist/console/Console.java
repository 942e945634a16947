package dev.shortlist.console;

import com.google.common.io.Resources;
import dev.shortlist.http.Call;
import dev.shortlist.service.Services;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The web console: pages over the services that REST calls. Every page is added here, behind the {@link SessionAuth}. */
public final class Console {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    private static final String WEBJARS = "/META-INF/resources/webjars/";

    private static final Map<String, String> ASSETS = Map.of(
            "pico.css",
            WEBJARS + "picocss__pico/2.1.1/css/pico.min.css",
            "htmx.js",
            WEBJARS + "htmx.org/2.0.10/dist/htmx.min.js",
            "echarts.js",
            WEBJARS + "echarts/5.3.1/dist/echarts.min.js",
            "console.css",
            "/console/console.css",
            "forms.js",
            "/console/forms.js",
            "charts.js",
            "/console/charts.js");

    /** What answers a request. */
    interface Action {
        void answer(PageContext view) throws IOException;
    }

    private record Route(HandlerType method, String path, Action action) {}

    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Console.class.getClassLoader(), "dev.shortlist.console.templates");
    private final List<Route> routes = new ArrayList<>();
    private final Set<String> roots = new HashSet<>(Set.of(rootOf("/assets")));
    private final SessionAuth sessions;

    public Console(Services services) {
        sessions = new SessionAuth(services.tokens().tokens());
        open(HandlerType.GET, SessionAuth.SIGN_IN, sessions::offer);
        open(HandlerType.POST, SessionAuth.SIGN_IN, sessions::signIn);
        post("/sign-out", sessions::signOut);
        get("/", view -> view.go("/runs"));
        RunPages.add(this, services);
        ModelPages.add(this, services);
        SourcePages.add(this, services);
        CampaignPages.add(this, services);
        ResultPages.add(this, services);
    }

    public void addTo(RoutesConfig config) {
        routes.forEach(route -> config.addHttpHandler(route.method, route.path, context -> {
            context.header("Content-Security-Policy", POLICY).header("Referrer-Policy", "same-origin");
            PageContext view = new PageContext(new Call(context), templates);
            try {
                route.action.answer(view);
            } catch (Exception e) {
                view.call().fail(e, view::complain);
            }
        }));
        ASSETS.forEach((name, resource) -> config.addHttpHandler(
                HandlerType.GET,
                "/assets/" + name,
                context -> context.contentType(
                                (name.endsWith(".css") ? "text/css" : "text/javascript") + "; charset=utf-8")
                        .header("Cache-Control", resource.startsWith(WEBJARS) ? "max-age=3600" : "no-cache")
                        .result(Resources.toByteArray(Resources.getResource(Console.class, resource)))));
    }

    /** Whether the console decides who may have this path. */
    public boolean owns(String path) {
        return roots.contains(rootOf(path));
    }

    void get(String path, Action action) {
        open(HandlerType.GET, path, sessions.guard(action));
    }

    void post(String path, Action action) {
        open(HandlerType.POST, path, sessions.guard(action));
    }

    private void open(HandlerType method, String path, Action action) {
        routes.add(new Route(method, path, action));
        roots.add(rootOf(path));
    }

    private static String rootOf(String path) {
        int end = path.indexOf('/', 1);
        return end < 0 ? path : path.substring(0, end);
    }
}
