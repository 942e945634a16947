package dev.shortlist.run;

import static java.util.Objects.requireNonNull;

import dev.shortlist.drift.Drift;
import dev.shortlist.drift.Histogram;
import dev.shortlist.drift.Profile;
import dev.shortlist.workspace.Folder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run's stored profile, and what comparing it with the run before found.
 *
 * @param drift null if there is no run before
 */
record Profiled(String file, @Nullable Drift drift) {

    static Profiled of(Run run, Lease lease, Scoring.Scored scored, Histogram scores, Runs runs, Folder folder) {
        Outcome.Rows rows = scored.checks().rows();
        Optional<Drift.Side> before = runs.pinPrevious(run)
                .map(previous -> new Drift.Side(
                        previous.id(),
                        previous.published().rows().read(),
                        previous.published().rows().rejected(),
                        folder.readJson(requireNonNull(previous.published().profile()), Profile.class)));
        Lineage.Increment increment = scored.lineage().increment();
        Profile profile = before.filter(unused -> increment != null && increment.rescored() < rows.read())
                .map(side -> new Profile(
                        scores, side.profile().inputs(), side.profile().inputsOf()))
                .orElseGet(() -> Profile.of(
                        run.id(), scores, scored.checks().pieces().stream().map(PieceResult::inputs)));
        String file = Runs.directory(run.id()) + "/profile/" + lease.token() + ".json";
        folder.writeJson(file, profile);
        return new Profiled(
                file,
                before.map(side -> Drift.between(side, new Drift.Side(run.id(), rows.read(), rows.rejected(), profile)))
                        .orElse(null));
    }
}
