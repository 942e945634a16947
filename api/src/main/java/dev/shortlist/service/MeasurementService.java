package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Permission;
import dev.shortlist.campaign.measure.Measurement;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The base service for evaluations and reports, which are computed once in Spark and then read from the catalog.
 *
 * @param <R> the type of the request for a measurement
 */
public abstract class MeasurementService<R, T extends Measurement<T>> implements Kind<Measurements.Stored<T>> {
    final ScoringEngine engine;
    private final Measurements<T> stored;
    private final AuditLog audit;

    MeasurementService(ScoringEngine engine, Measurements<T> stored, AuditLog audit) {
        this.engine = engine;
        this.stored = stored;
        this.audit = audit;
    }

    /** The number of the run or release that a user named. */
    abstract long subject(String id);

    /** Checks the caller's permission, and returns a task that computes the measurement. */
    abstract Supplier<T> plan(Caller caller, String id, R request);

    /** Returns a stored measurement updated for later events, such as the cancellation of its release. */
    T current(T found) {
        return found;
    }

    /** Checks the caller's permission, and returns a task that computes and stores the measurement. */
    public Supplier<Measurements.Stored<T>> order(Caller caller, String id, R request) {
        Supplier<T> work = plan(caller, id, request);
        long subject = subject(id);
        return () -> engine.committer().run(attempt -> {
            T found = work.get();
            return attempt.commit(() -> {
                Measurements.Stored<T> added = stored.add(subject, found);
                audit.record(caller, "created", new Ref(name(), Long.toString(added.id())), Json.write(request));
                return shown(caller, added);
            });
        });
    }

    /** Returns the measurements of one run or release, newest first. */
    public List<Measurements.Stored<T>> of(Caller caller, String id, Page page) {
        return brief(caller, stored.of(subject(id), page.limit(), page.offset()));
    }

    @Override
    public String name() {
        return stored.kind();
    }

    @Override
    public List<Measurements.Stored<T>> list(Caller caller, Page page) {
        return brief(caller, stored.list(page.limit(), page.offset()));
    }

    @Override
    public Measurements.Stored<T> show(Caller caller, String id) {
        Measurements.Stored<T> measurement = stored.get(id);
        if (measurement.found().sumsValues()) {
            readSums(caller, measurement.found()).require();
        }
        return shown(caller, measurement);
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.may().removeResults().require();
        engine.catalog().change(handle -> {
            stored.remove(id);
            audit.record(caller, "removed", new Ref(name(), id), "");
        });
    }

    /** Returns the newest measurement of a run or release, if the caller may read it. */
    Optional<Measurements.Stored<T>> newestOf(Caller caller, long subject) {
        return visible(caller, stored.of(subject, 1, 0)).findFirst();
    }

    private List<Measurements.Stored<T>> brief(Caller caller, List<Measurements.Stored<T>> measurements) {
        return visible(caller, measurements).map(each -> each.map(T::brief)).toList();
    }

    private Stream<Measurements.Stored<T>> visible(Caller caller, List<Measurements.Stored<T>> measurements) {
        return measurements.stream()
                .filter(each -> !each.found().sumsValues()
                        || readSums(caller, each.found()).isGranted())
                .map(each -> shown(caller, each));
    }

    private Measurements.Stored<T> shown(Caller caller, Measurements.Stored<T> measurement) {
        boolean own = measurement.found().isOwnedBy(caller.actor().id());
        return (caller.may().seeCustomersOfRun(own).isGranted() ? measurement : measurement.map(T::withoutCustomerData))
                .map(this::current);
    }

    private Permission readSums(Caller caller, T found) {
        return caller.may().readSums(found.isOwnedBy(caller.actor().id()));
    }
}
