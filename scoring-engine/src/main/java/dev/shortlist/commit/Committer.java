package dev.shortlist.commit;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.spark.Spark;
import java.util.function.Function;

/**
 * Runs work under optimistic concurrency. The work reads and computes with no lock held, and then calls
 * {@link Attempt#commit}. If an erasure or another change has overtaken the work, it is run again from the start.
 *
 * <p>A failed attempt leaves no files behind, and a killed one leaves only files that the catalog does not refer to.
 */
public record Committer(Workspace workspace, Erasures erasures) {
    private static final int MAX_ATTEMPTS = 50;

    public <T> T run(Function<Attempt, T> work) {
        Erasures.Stamp previous = null;
        for (int number = 1; number <= MAX_ATTEMPTS; number++) {
            Erasures.Stamp start = erasures.stamp();
            Attempt attempt = new Attempt(this, start);
            try (attempt) {
                return work.apply(attempt);
            } catch (Exception e) {
                // A killed erasure never changes state, so the work is retried only once for each state of the
                // erasures.
                boolean disturbed = attempt.isDisturbed() && !erasures.stamp().equals(previous);
                if (attempt.mayHaveCommitted() || !(attempt.wasOvertaken() || disturbed)) {
                    throw Spark.explain(e);
                }
            }
            previous = start;
        }
        throw ShortlistException.busy(
                "Other runs, releases or erasures kept changing what this work had read, so nothing was stored. Try again when they are done.");
    }

    /** Runs work that stores nothing. Its result holds no customer who was erased before it returned. */
    public <T> T read(Function<Attempt, T> work) {
        return run(attempt -> {
            T found = work.apply(attempt);
            attempt.requireUnchanged(true);
            return found;
        });
    }
}
