package dev.shortlist.run.store;

import static java.util.stream.Collectors.joining;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Repeater;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Renews the leases of the runs that share a scan, reports their progress, and cancels their Spark jobs once every run is cancelled or has lost its lease. */
public final class RunHeartbeat implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final int TICKS_PER_RENEWAL = 4;

    private final List<RunLease> leases;
    private final String group;
    private final Spark spark;
    private final Consumer<Progress> listener;
    private final Repeater timer = new Repeater("run-watch");
    private volatile Supplier<@Nullable Progress> progress = () -> null;
    private volatile boolean stopped;
    private int ticks;

    public RunHeartbeat(List<RunLease> leases, Spark spark, Consumer<Progress> listener) {
        this.leases = leases;
        group = leases.get(0).token();
        this.spark = spark;
        this.listener = listener;
        timer.every(TICK, TICK, "The lease of run " + numbers() + " was not renewed", this::tick);
    }

    /** Runs the Spark jobs of one stage. */
    public <T> T stage(String name, ToDoubleFunction<Meter> fraction, Function<Meter.Counter, T> work) {
        if (stopped) {
            throw ShortlistException.failed("The run was stopped.");
        }
        long start = System.nanoTime();
        spark.joinJobGroup(group, "Shortlist run " + numbers() + ": " + name);
        try (Meter meter = new Meter(spark)) {
            progress = () -> new Progress(
                    name,
                    meter.rows(),
                    Math.min(1, fraction.applyAsDouble(meter)),
                    Math.round(meter.rows() * 1e9 / (System.nanoTime() - start)));
            return work.apply(meter.counter());
        } finally {
            spark.leaveJobGroup();
        }
    }

    /** Stops the work from any thread. */
    public void stop() {
        stopped = true;
        spark.cancelJobs(group);
    }

    public boolean isStopped() {
        return stopped;
    }

    private String numbers() {
        return leases.stream().map(lease -> Long.toString(lease.run())).collect(joining(", "));
    }

    private void tick() {
        Progress now = progress.get();
        if (now != null) {
            listener.accept(now);
        }
        if (ticks++ % TICKS_PER_RENEWAL == 0
                && leases.stream().filter(lease -> lease.renew(now)).toList().isEmpty()) {
            stop();
        }
    }

    @Override
    public void close() {
        timer.close();
    }
}
