package dev.shortlist.job;

/** A queue for one kind of work. Each lane has its own workers and its own share of Spark's cores, so short work never waits behind long work. */
public enum Lane {
    /** Runs, which can take hours, and the releases that score first. */
    RUNS(1),
    /** Previews, releases, measurements, writes to database tables, and the reading of whole sources or segments. */
    CAMPAIGNS(2),
    /** The exports of schedules. */
    EXPORTS(1),
    /** Samples and counts. */
    LOOKUPS(2);

    final int workers;

    /** Returns true if this lane's jobs are safe to repeat, and so are requeued when their server dies. */
    boolean isResumed() {
        return this == RUNS || this == EXPORTS;
    }

    Lane(int workers) {
        this.workers = workers;
    }
}
