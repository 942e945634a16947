package dev.shortlist.console;

import com.google.common.io.Resources;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.http.Call;
import dev.shortlist.service.JobService;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Services;
import dev.shortlist.signin.Authenticator;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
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

    private static final Map<String, String> LIBRARIES = Map.of(
            "pico.css", WEBJARS + "picocss__pico/2.1.1/css/pico.min.css",
            "htmx.js", WEBJARS + "htmx.org/2.0.10/dist/htmx.min.js",
            "echarts.js", WEBJARS + "echarts/5.3.1/dist/echarts.min.js");
    private static final List<String> OWN_ASSETS = List.of(
            "console.css",
            "forms.js",
            "uploads.js",
            "mistakes.js",
            "rows.js",
            "drafts.js",
            "campaign.js",
            "tables.js",
            "live.js",
            "charts.js");

    /** Handles one console request. */
    interface Action {
        void answer(PageContext view) throws IOException;
    }

    private record Route(HandlerType method, String path, Action action) {}

    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Console.class.getClassLoader(), "dev.shortlist.console.templates");
    private final List<Route> routes = new ArrayList<>();
    private final Set<String> roots = new HashSet<>(Set.of(rootOf("/assets")));
    private final SessionAuth sessions;
    private final JobService jobs;

    public Console(Services services, Authenticator authenticator) {
        jobs = services.jobs();
        sessions = new SessionAuth(authenticator);
        open(HandlerType.GET, SessionAuth.SIGN_IN, sessions::offer);
        open(HandlerType.POST, SessionAuth.SIGN_IN, sessions::signIn);
        open(HandlerType.GET, SessionAuth.SIGN_IN + "/provider", sessions::goToProvider);
        open(HandlerType.GET, SessionAuth.SIGN_IN + "/callback", sessions::returnFromProvider);
        open(HandlerType.POST, "/sign-out", sessions::signOut);
        HomePage.add(this, services);
        RunPages.add(this, services);
        ModelPages.add(this, services);
        SourcePages.add(this, services);
        CampaignPages.add(this, services);
        ReleasePages.add(this, services);
        ResultPages.add(this, services);
        CustomerPages.add(this, services);
        AdminPages.add(this, services);
        AccessPages.add(this, services);
    }

    public void addTo(RoutesConfig config) {
        routes.forEach(
                route -> config.addHttpHandler(route.method, route.path, context -> answer(context, route.action)));
        LIBRARIES.forEach((name, resource) -> addAsset(config, name, resource, "max-age=3600"));
        OWN_ASSETS.forEach(name -> addAsset(config, name, "/console/" + name, "no-cache"));
    }

    /** Shows a browser the "not found" page and returns true. For any other client, sends nothing and returns false. */
    public boolean answerUnknownPage(Context context) {
        boolean wantsPage = context.method().equals(HandlerType.GET)
                && String.valueOf(context.header("Accept")).contains("text/html")
                && !List.of("/api", "/metrics").contains(rootOf(context.path()));
        if (wantsPage) {
            answer(context, sessions.guard(view -> {
                throw ShortlistException.notFound(
                        "There is no page at " + Names.quote(context.path()) + ". Check the address.");
            }));
        }
        return wantsPage;
    }

    private void answer(Context context, Action action) {
        context.header("Content-Security-Policy", POLICY).header("Referrer-Policy", "same-origin");
        PageContext view = new PageContext(new Call(context), templates, jobs);
        try {
            action.answer(view);
        } catch (Exception e) {
            view.call().fail(e, view::complain);
        }
    }

    private static void addAsset(RoutesConfig config, String name, String resource, String caching) {
        config.addHttpHandler(
                HandlerType.GET,
                "/assets/" + name,
                context -> context.contentType(
                                (name.endsWith(".css") ? "text/css" : "text/javascript") + "; charset=utf-8")
                        .header("Cache-Control", caching)
                        .result(Resources.toByteArray(Resources.getResource(Console.class, resource))));
    }

    /** Returns true if the path belongs to the console, which authenticates by session cookie instead of bearer token. */
    public boolean owns(String path) {
        return roots.contains(rootOf(path));
    }

    void get(String path, Action action) {
        open(HandlerType.GET, path, sessions.guard(action));
    }

    void download(String path, Action action) {
        sessions.neverReturnTo(path);
        get(path, action);
    }

    /** Adds the route that removes an item of the given kind and then redirects to the {@code list} page. */
    void removes(Kind<?> kind, String list) {
        post("/" + kind.plural() + "/{name}/remove", view -> {
            kind.remove(view.caller(), view.path("name"));
            view.go(list, "The " + kind.name().replace('_', ' ') + " " + view.path("name") + " was removed.");
        });
    }

    void post(String path, Action action) {
        open(HandlerType.POST, path, sessions.guard(view -> {
            view.call().refuseAViewersChange();
            action.answer(view);
        }));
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
