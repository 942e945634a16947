package dev.shortlist.rest;

import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.schedule.Firings;
import dev.shortlist.schedule.Webhooks;
import dev.shortlist.service.Services;
import io.javalin.http.Context;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** What Prometheus can scrape: requests by route, runs by status, schedules, approvals, and the JVM's memory and threads. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private final Services services;
    private final MultiGauge firings =
            MultiGauge.builder("shortlist.schedule.firings").register(registry);
    private final MultiGauge lastFirings =
            MultiGauge.builder("shortlist.schedule.last").baseUnit("seconds").register(registry);

    Metrics(Services services) {
        this.services = services;
        Runs runs = services.engine().runs();
        Webhooks webhooks = services.scheduler().webhooks();
        Gauge.builder("shortlist.releases.pending", services.approvals()::countPending)
                .register(registry);
        Gauge.builder("shortlist.notifications.waiting", webhooks::countWaiting).register(registry);
        FunctionCounter.builder("shortlist.notifications.abandoned", webhooks, Webhooks::countAbandoned)
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        for (Run.Status status : Run.Status.values()) {
            Gauge.builder("shortlist.runs", () -> runs.count(status))
                    .tag("status", status.toString())
                    .register(registry);
        }
    }

    /** Records a request's duration. The label is the route's pattern, never the raw path, so that clients cannot create label values. */
    void record(Context context, float millis) {
        io.javalin.router.Endpoint endpoint = context.endpoints().lastHttpEndpoint();
        registry.timer(
                        "http.server.requests",
                        "route",
                        endpoint == null ? "none" : endpoint.method.name() + " " + endpoint.path,
                        "status",
                        Integer.toString(context.statusCode()))
                .record((long) (millis * 1e6), TimeUnit.NANOSECONDS);
    }

    synchronized String scrape() {
        List<Firings.Count> counts = services.schedules().counts();
        set(firings, counts, Firings.Count::firings);
        set(lastFirings, counts, count -> count.last().getEpochSecond());
        return registry.scrape();
    }

    private static void set(MultiGauge gauge, List<Firings.Count> counts, ToLongFunction<Firings.Count> value) {
        gauge.register(
                counts.stream()
                        .<MultiGauge.Row<?>>map(count -> MultiGauge.Row.of(
                                Tags.of("campaign", count.campaign(), "status", count.status()),
                                value.applyAsLong(count)))
                        .toList(),
                true);
    }
}
