package dev.shortlist.rest;

import com.google.common.base.Throwables;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Repeater;
import dev.shortlist.console.Console;
import dev.shortlist.http.RequestMemory;
import dev.shortlist.job.JobWorkers;
import dev.shortlist.job.Lane;
import dev.shortlist.service.Services;
import dev.shortlist.service.Upkeep;
import dev.shortlist.signin.Authenticator;
import dev.shortlist.signin.Refusals;
import dev.shortlist.signin.SignInSettings;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.util.JavalinBindException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server. Every request needs a bearer token, but for {@link OpenRoutes} and the console, which has its own sign-in. */
public final class Server implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Services services;
    private final JobWorkers workers;
    private final Repeater repeater = new Repeater("upkeep");

    private final Javalin javalin;

    private Server(
            Services services,
            Listener listener,
            SignInSettings signIn,
            Duration patience,
            @Nullable Duration deadline) {
        JobRoutes jobs = new JobRoutes(services, patience);
        this.services = services;
        workers = new JobWorkers(services.queue(), job -> services.jobs().perform(job, deadline));
        Refusals refusals = new Refusals(services.audit());
        Authenticator authenticator =
                new Authenticator(services.sessions().sessions(), services.audit(), refusals, signIn);
        Console console = new Console(services, authenticator);
        Gate gate = new Gate(listener, authenticator, refusals, console);
        RequestMemory memory = new RequestMemory();
        Metrics metrics = new Metrics(services);
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.http.prefer405over404 = true;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.jetty.modifyServer(jetty -> jetty.setStopTimeout(GRACE.toMillis()));
            config.jetty.addConnector(listener::connector);
            config.requestLogger.http(metrics::record);
            config.routes.before(memory::open);
            config.routes.before(gate::before);
            config.routes.after(memory::close);
            config.routes.after(gate::after);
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
            AccessRoutes.add(routes, services);
            routes.get(
                    "/metrics",
                    call -> call.context()
                            .contentType("text/plain; version=0.0.4; charset=utf-8")
                            .result(metrics.scrape()));
        });
    }

    /** Starts a server with the default settings on any free port of this machine. */
    public static Server start(Services services) {
        return start(services, Listener.onLoopback(), SignInSettings.DEFAULT, null);
    }

    /** @param deadline how long an interactive job may take; null for the default of each kind of job */
    public static Server start(
            Services services, Listener listener, SignInSettings signIn, @Nullable Duration deadline) {
        return start(services, listener, signIn, deadline, PATIENCE);
    }

    /** @param patience how long a request waits for its job before it is told where to poll */
    static Server start(
            Services services,
            Listener listener,
            SignInSettings signIn,
            @Nullable Duration deadline,
            Duration patience) {
        Server server = new Server(services, listener, signIn, patience, deadline);
        try {
            server.javalin.start();
        } catch (ShortlistException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ShortlistException.invalid(
                    "Cannot listen on " + listener.host() + ":" + listener.port() + " ("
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
