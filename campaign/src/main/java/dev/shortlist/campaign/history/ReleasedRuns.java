package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.drift.Profile;
import dev.shortlist.drift.RunSummary;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import java.util.Optional;

/** The runs that releases selected from. A new run is compared with these, so scoring broken data twice does not clear it. */
public record ReleasedRuns(ScoringEngine engine) {
    public RunSummary summaryOf(Run run) {
        return RunSummary.of(run.id(), engine.folder().readJson(run.ranked().profile(), Profile.class));
    }

    /** Records a released run as a baseline for later runs. A trial run is not recorded. */
    public void add(long release, Run run) {
        RunSpec spec = run.spec();
        if (!spec.trial()) {
            engine.catalog()
                    .execute(
                            "insert into released_runs (release_id, run, segment, model, model_version, summary) values (?, ?, ?, ?, ?, ?)",
                            release,
                            run.id(),
                            spec.segmentName(),
                            spec.model(),
                            spec.modelVersion(),
                            Json.write(summaryOf(run)));
        }
    }

    /** Returns the run with the same segment and model version from the newest release that is ready or exported. */
    public Optional<RunSummary> lastLike(Run run) {
        RunSpec spec = run.spec();
        return engine.catalog()
                .read(handle -> handle.select(
                                "select run, summary from released_runs join releases on releases.id = release_id where segment = ? and model = ? and model_version = ?"
                                        + " and state in ('ready', 'exported') and (summary is not null or run in (select id from runs)) order by release_id desc limit 1",
                                spec.segmentName(),
                                spec.model(),
                                requireNonNullElse(spec.modelVersion(), 0))
                        .map((row, context) -> row.getString("summary") == null
                                ? summaryOf(engine.runs().get(row.getLong("run")))
                                : Json.read(row.getString("summary"), RunSummary.class))
                        .findOne());
    }
}
