package dev.shortlist.run;

import dev.shortlist.drift.Drift;
import dev.shortlist.drift.Histogram;
import dev.shortlist.drift.Profile;
import dev.shortlist.run.incremental.IncrementalScoring;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.Folder;
import org.jspecify.annotations.Nullable;

/**
 * The file that holds a run's score and input histograms, and the run's drift from the previous run.
 *
 * @param drift null if there is no previous run
 */
public record RunProfile(String file, @Nullable Drift drift) {

    static RunProfile of(
            Run run, RunLease lease, IncrementalScoring.Scored scored, Histogram scores, Runs runs, Folder folder) {
        RunResult.Rows rows = scored.pieces().rows();
        Drift.Side before = runs.pinPrevious(run)
                .map(previous -> new Drift.Side(
                        previous.id(),
                        previous.published().rows().read(),
                        previous.published().rows().rejected(),
                        folder.readJson(previous.ranked().profile(), Profile.class)))
                .orElse(null);
        Lineage.Increment increment = scored.lineage().increment();
        Profile profile = before != null && increment != null && increment.rescored() < rows.read()
                ? new Profile(
                        scores, before.profile().inputs(), before.profile().inputsOf())
                : new Profile(scores, scored.pieces().observed().inputs(), run.id());
        String file = Runs.directory(run.id()) + "/profile/" + lease.token() + ".json";
        folder.writeJson(file, profile);
        Drift.Side now = new Drift.Side(run.id(), rows.read(), rows.rejected(), profile);
        return new RunProfile(file, before == null ? null : Drift.between(before, now));
    }
}
