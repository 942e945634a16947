package dev.shortlist.rest;

import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import io.javalin.http.Context;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.TimeUnit;

/** What Prometheus can scrape: requests by route, runs by status, and the JVM's memory and threads. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    Metrics(Runs runs) {
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        for (Run.Status status : Run.Status.values()) {
            Gauge.builder("shortlist.runs", () -> runs.count(status))
                    .tag("status", status.toString())
                    .register(registry);
        }
    }

    /** Labelled by the route's pattern, never by anything that a client chose. */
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

    String scrape() {
        return registry.scrape();
    }
}
