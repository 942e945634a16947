package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Preconditions;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.catalog.Pins;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each release of version 0.1.0 its decision table. That version stored a byte for each row of the run's files,
 * and apart from that the key and cell of the selected.
 *
 * <p>A release's new files are written first, then one transaction points it at them, and only then do its old files go.
 * So a migration that is killed loses nothing, and the next start goes on with the releases that are left.
 */
public final class ReleaseMigration {
    /** The old byte codes. A code below CONTROL is twice the rule's index in the order of the rules, plus 1 for removed or 2 for not judged. */
    private static final int CONTROL = 127;

    private static final int FIRST_CELL = 128;

    /** A release as it was stored. */
    private record Stored(long id, String campaign, LocalDate date, boolean pruned, FirstFormat frozen) {}

    private record FirstFormat(
            @JsonProperty("campaign") Campaign campaign,
            @JsonProperty("settings") Settings settings,
            @JsonProperty("run") long run,
            @JsonProperty("model") String model,
            @JsonProperty("model_version") @Nullable Integer modelVersion,
            @JsonProperty("waterfall") Waterfall waterfall,
            @JsonProperty("directory") String directory,
            @JsonProperty("contacts") StoredRows contacts,
            @JsonProperty("checksum") String checksum) {}

    private final ScoringEngine engine;
    private final Folder folder;
    private final Stored release;
    private final FirstFormat old;
    private final DecisionFileWriter.Subject subject;
    private final String directory;
    private final List<DecisionTable.File> selected = new ArrayList<>();
    private final List<DecisionTable.File> others = new ArrayList<>();

    private ReleaseMigration(ScoringEngine engine, Stored release) {
        this.engine = engine;
        this.release = release;
        folder = engine.folder();
        old = release.frozen;
        subject = new DecisionFileWriter.Subject(old.contacts.fields().get(0), old.run, release.campaign, release.date);
        directory = old.directory + "/decisions-" + UUID.randomUUID();
    }

    public static void run(ScoringEngine engine) {
        for (Optional<Stored> next = next(engine); next.isPresent(); next = next(engine)) {
            long id = next.get().id;
            ReleaseMigration migration = new ReleaseMigration(engine, next.get());
            try {
                migration.migrate();
            } catch (ShortlistException e) {
                // Another process may have migrated this release meanwhile, and deleted the files that were being read.
                if (next(engine).filter(still -> still.id == id).isPresent()) {
                    engine.folder().delete(migration.directory);
                    throw ShortlistException.failed(
                            Message.of("Release " + id + " cannot be migrated to this version. ")
                                    .then(e.message())
                                    .then(
                                            "\nIf a file is missing, restore it from a backup. If that is not possible, move away the workspace's folder "
                                                    + migration.verdicts()
                                                    + ": the release then keeps only its contact history."),
                            e);
                }
            }
        }
    }

    private static Optional<Stored> next(ScoringEngine engine) {
        return engine.catalog()
                .read(handle -> handle.select("select * from releases where not has_decisions order by id limit 1")
                        .map((row, context) -> new Stored(
                                row.getLong("id"),
                                row.getString("campaign"),
                                LocalDate.parse(row.getString("send_date")),
                                row.getBoolean("pruned"),
                                Json.read(row.getString("document"), FirstFormat.class)))
                        .findOne());
    }

    private String verdicts() {
        return old.directory + "/verdicts";
    }

    private void migrate() {
        boolean pruned = release.pruned || (old.waterfall.scored() > 0 && !folder.exists(verdicts()));
        if (pruned) {
            old.contacts.parts().forEach(this::convertContacts);
        } else {
            StoredRows scores =
                    engine.runs().get(old.run).scores(folder).withoutKept().rows();
            for (int part = 0; part < scores.parts().size(); part++) {
                convertVerdicts(scores, part);
            }
        }
        Release.Frozen frozen = new Release.Frozen(
                old.campaign,
                old.settings,
                old.run,
                old.model,
                old.modelVersion,
                old.waterfall,
                old.directory,
                new DecisionTable(subject.key(), selected),
                new DecisionTable(subject.key(), others),
                old.checksum,
                null,
                List.of(),
                null,
                Map.of(),
                0);
        Preconditions.checkState(
                frozen.selected().count() == old.contacts.count(), "Release %s lost contacts", release.id);
        int changed = engine.catalog().write(handle -> {
            int updated = handle.execute(
                    "update releases set document = ?, pruned = ?, has_decisions = true where id = ? and not has_decisions",
                    Json.write(frozen),
                    pruned,
                    release.id);
            if (updated == 1 && pruned) {
                Pins.set(handle, Release.ref(release.id), List.of());
            }
            return updated;
        });
        if (changed == 1) {
            // Delete the release's old files, and the files of migrations that were killed.
            folder.names(old.directory).stream()
                    .map(name -> old.directory + "/" + name)
                    .filter(path -> !path.equals(directory) && !path.contains("/withheld-"))
                    .forEach(folder::delete);
        } else {
            folder.delete(directory);
        }
    }

    private void convertContacts(StoredRows.Part part) {
        try (DecisionFileWriter writer = new DecisionFileWriter(folder, directory, subject.key(), part.rows())) {
            Map<String, byte[]> labels = new HashMap<>();
            new StoredRows(old.contacts.fields(), List.of(part)).in(folder).forEach(contact -> {
                writer.start().addCell(subject.key(), contact[0]);
                writer.finish(0, Double.NaN, labels.computeIfAbsent(String.valueOf(contact[1]), this::labelOfCell));
            });
            selected.addAll(writer.files());
        }
    }

    /** A file of verdicts has a byte for each row; and then, if customers were selected per group, each row's cutoff as a double. */
    private void convertVerdicts(StoredRows scores, int part) {
        StoredRows.Part file = scores.parts().get(part);
        String name = verdicts() + "/part-" + part + ".gz";
        ByteBuffer verdicts = ByteBuffer.wrap(folder.io(name, () -> {
            try (InputStream in = new GZIPInputStream(folder.open(name))) {
                return in.readAllBytes();
            }
        }));
        int rows = (int) file.rows();
        int belowCut = 2 * old.waterfall.steps().size() - 1;
        Map<Integer, byte[]> labels = new HashMap<>();
        try (DecisionFileWriter in = new DecisionFileWriter(folder, directory, subject.key(), rows);
                DecisionFileWriter out = new DecisionFileWriter(folder, directory, subject.key(), 0)) {
            new StoredRows(scores.fields(), List.of(file)).in(folder).forEach(customer -> {
                int row = verdicts.position();
                int verdict = Byte.toUnsignedInt(verdicts.get());
                DecisionFileWriter writer = verdict >= CONTROL ? in : out;
                writer.start().addCell(subject.key(), customer[0]);
                writer.finish(
                        (Long) requireNonNull(customer[Scores.RANK]),
                        verdict == belowCut && verdicts.limit() > rows
                                ? verdicts.getDouble(rows + Double.BYTES * row)
                                : Double.NaN,
                        labels.computeIfAbsent(
                                verdict,
                                unused -> verdict == belowCut
                                        ? subject.label(Decision.Outcome.BELOW_CUT, null, null)
                                        : labelOf(verdict)));
            });
            selected.addAll(in.files());
            others.addAll(out.files());
        }
    }

    private byte[] labelOf(int verdict) {
        if (verdict >= CONTROL) {
            return labelOfCell(
                    verdict == CONTROL
                            ? Campaign.CONTROL
                            : old.campaign.cellNames().get(verdict - FIRST_CELL));
        }
        return subject.label(
                verdict % 2 == 0 ? Decision.Outcome.NOT_JUDGED : Decision.Outcome.REMOVED,
                old.waterfall.steps().get((verdict - 1) / 2).step(),
                null);
    }

    private byte[] labelOfCell(String cell) {
        return subject.label(
                cell.equals(Campaign.CONTROL) ? Decision.Outcome.CONTROL : Decision.Outcome.SELECTED, null, cell);
    }
}
