package dev.shortlist.job;

/** Each lane has its own workers and its own share of Spark's cores, so short work never waits behind long work. */
public enum Lane {
    /** Runs, which can take hours. */
    RUNS(1),
    /** Previews, releases, measurements, and the reading of whole feeds. */
    CAMPAIGNS(2),
    /** Samples and counts. */
    LOOKUPS(2);

    final int workers;

    Lane(int workers) {
        this.workers = workers;
    }
}
