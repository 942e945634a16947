package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.QUERY;

import com.google.common.base.Throwables;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Channel;
import dev.shortlist.catalog.Repeater;
import dev.shortlist.console.Console;
import dev.shortlist.http.Call;
import dev.shortlist.http.RequestMemory;
import dev.shortlist.job.JobWorkers;
import dev.shortlist.job.Lane;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import dev.shortlist.service.Upkeep;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.http.Context;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.util.JavalinBindException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server. Every request needs a bearer token, but for {@link OpenRoutes} and the console, which has its own sign-in. */
public final class Server implements AutoCloseable {
    private static final String BEARER = "Bearer ";
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Services services;
    private final JobWorkers workers;
    private final Repeater repeater = new Repeater("upkeep");
    private final Console console;
    private final Javalin javalin;

    private Server(Services services, Duration patience, @Nullable Duration deadline) {
        JobRoutes jobs = new JobRoutes(services, patience);
        this.services = services;
        workers = new JobWorkers(services.queue(), job -> services.jobs().perform(job, deadline));
        console = new Console(services);
        RequestMemory memory = new RequestMemory();
        Metrics metrics = new Metrics(services);
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.http.prefer405over404 = true;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.jetty.modifyServer(jetty -> jetty.setStopTimeout(GRACE.toMillis()));
            config.requestLogger.http(metrics::record);
            config.routes.before(memory::open);
            config.routes.before(this::admit);
            config.routes.after(memory::close);
            Failures.add(config.routes, console);
            Routes routes = new Routes(config.routes);
            OpenRoutes.add(routes, services);
            console.addTo(config.routes);
            DefinitionRoutes.add(routes, services, jobs);
            ModelRoutes.add(routes, services);
            RunRoutes.add(routes, services, jobs);
            jobs.addTo(routes);
            CampaignRoutes.add(routes, services, jobs);
            ReleaseRoutes.add(routes, services, jobs);
            CustomerRoutes.add(routes, services, jobs);
            MeasurementRoutes.add(routes, services, jobs);
            routes.get(
                    "/api/audit",
                    call -> {
                        Page page = call.query(Page::read);
                        call.reply(200, services.audit().list(call.caller(), page.limit(), page.offset()));
                    },
                    QUERY);
            routes.get(
                    "/metrics",
                    call -> call.context()
                            .contentType("text/plain; version=0.0.4; charset=utf-8")
                            .result(metrics.scrape()));
        });
    }

    /**
     * @param port the port to listen on, or 0 for any free port
     * @param deadline how long an interactive job may take; null for the default of each kind of job
     */
    public static Server start(Services services, String host, int port, @Nullable Duration deadline) {
        return start(services, host, port, deadline, PATIENCE);
    }

    /** @param patience how long a request waits for its job before it is told where to poll */
    static Server start(Services services, String host, int port, @Nullable Duration deadline, Duration patience) {
        Server server = new Server(services, patience, deadline);
        try {
            server.javalin.start(host, port);
        } catch (RuntimeException e) {
            throw ShortlistException.invalid(
                    "Cannot listen on " + host + ":" + port + " ("
                            + (e instanceof JavalinBindException
                                    ? Throwables.getRootCause(e).getMessage()
                                    : "no such address here")
                            + "). Choose another --host or --port.",
                    e);
        }
        server.workers.start();
        server.repeater.every(Duration.ZERO, TICK, "Checking the schedules failed", services.scheduler()::tick);
        server.repeater.every(
                Duration.ZERO, TICK, "Old runs or erased customers were not removed", new Upkeep(services)::turn);
        server.repeater.every(
                Duration.ZERO,
                TICK,
                "Notifications were not sent",
                services.scheduler().webhooks()::sendDue);
        return server;
    }

    public int port() {
        return javalin.port();
    }

    /** Every route, as "GET /api/runs/{id}". */
    List<String> routes() {
        return javalin.unsafe.internalRouter.allHttpHandlers().stream()
                .map(handler -> handler.endpoint)
                .filter(endpoint -> endpoint.method.isHttpMethod())
                .map(endpoint -> endpoint.method.name() + " " + endpoint.path)
                .toList();
    }

    private void admit(Context context) {
        context.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store");
        if (OpenRoutes.isOpen(context.path()) || console.owns(context.path())) {
            return;
        }
        new Call(context)
                .admit(Optional.ofNullable(context.header("Authorization"))
                        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                        .flatMap(header -> services.tokens()
                                .tokens()
                                .caller(header.substring(BEARER.length()).strip(), Channel.REST))
                        .orElseThrow(UnauthorizedResponse::new));
    }

    /** Lets requests under way finish. A run in progress ends as interrupted, and jobs that wait stay queued. */
    @Override
    public void close() {
        workers.close(Lane.RUNS);
        services.engine().runner().interruptAll();
        repeater.close();
        javalin.stop();
        workers.close();
    }
}
