package dev.shortlist.run.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.ShortlistException;
import dev.shortlist.run.rank.Distribution;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.source.SnapshotId;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Table;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One model version applied to one segment, as the catalog has it now.
 *
 * @param author the name of the token that queued it; null for a run that was not queued
 * @param storedSnapshots null until the run has begun to read a Delta or Iceberg source
 */
public record Run(
        long id,
        Status status,
        RunSpec spec,
        @Nullable String author,
        Instant asOf,
        Runs.@Nullable Snapshots storedSnapshots,
        @Nullable Instant finishedAt,
        @Nullable Progress progress,
        @Nullable RunResult result,
        @Nullable RankedScores ranking,
        @Nullable RunFailure failure) {
    /** Only a succeeded run is published. */
    public enum Status {
        QUEUED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        INTERRUPTED;

        public boolean isActive() {
            return this == QUEUED || this == RUNNING;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Run {
        if (status == Status.INTERRUPTED) {
            failure = RunFailure.of(
                    ShortlistException.failed(
                            "The run was interrupted: its process was stopped or killed, or could not write to the catalog. Nothing was published; resume the run."));
        }
    }

    /** Returns the snapshot's id for each Delta or Iceberg source that the run has begun to read. */
    public Map<String, SnapshotId> snapshots() {
        return storedSnapshots == null ? Map.of() : storedSnapshots.ids();
    }

    /** The scores of a published run. Throws if the run has no model. */
    public Scores scores(Folder folder) {
        requireScores();
        return customers(folder);
    }

    /** The rows of a published run. If the run has no model, their scores and ranks are placeholders that must not be shown. */
    public Scores customers(Folder folder) {
        return new Scores(folder, ranked().scores());
    }

    public Distribution distribution() {
        requireScores();
        return ranked().distribution();
    }

    /** Throws unless the run is published and has a model. */
    public void requireScores() {
        published();
        if (!spec.hasModel()) {
            throw ShortlistException.conflict("Run " + id + " has no scores: it only read " + spec.rowsTitle()
                    + ", for a campaign with no model. Name a run that has a model.");
        }
    }

    public RankedScores ranked() {
        published();
        return requireNonNull(ranking);
    }

    public RunResult published() {
        if (status != Status.SUCCEEDED || result == null) {
            throw ShortlistException.conflict("Run " + id + " has no scores: its status is " + status
                    + (status.isActive() ? ". Ask again when it has succeeded." : ". Resume it, or start another."));
        }
        return result;
    }

    /** Returns the entity that a published run's keys identify. Row numbers of a file with unrecorded content match no other run's keys. */
    public String entity() {
        SourceState found = published().source();
        SourceDefinition source = spec.source().definition();
        return found != null ? found.entity() : source.key() == null ? Table.rowEntity("run " + id) : source.entity();
    }

    /** Returns when a published run read its source. For a resumed run, this can be later than {@link #asOf}. */
    public Instant readAt() {
        SourceState found = published().source();
        return found == null || found.readAt() == null ? asOf : Instant.ofEpochMilli(found.readAt());
    }

    /** Returns the run's outcome, or empty if the run has not got as far as counting its rows. */
    public Optional<RunOutcome> outcome() {
        return Optional.ofNullable(result).map(found -> new RunOutcome(found, ranking));
    }

    /** Returns true if any of the run's customers was erased after the run read them. */
    public boolean hasLostRows() {
        return result != null
                && (result.rejects().count() < result.rows().rejected()
                        || (ranking != null && ranking.scores().gaps() > 0));
    }

    /** What {@code current_date} means to this run. */
    public LocalDate today() {
        return spec.today(asOf);
    }
}
