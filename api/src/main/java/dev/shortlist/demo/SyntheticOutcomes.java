package dev.shortlist.demo;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Generates the purchases that follow the demo's release. A higher score and receiving the offer both make a purchase more likely. */
final class SyntheticOutcomes {
    private static final int DAYS = 30;
    private static final List<Field> FIELDS = List.of(
            new Field("customer_id", Field.Type.INTEGER),
            new Field("mailed", Field.Type.BOOLEAN),
            new Field("date", Field.Type.DATE),
            new Field("amount", Field.Type.DOUBLE));

    private SyntheticOutcomes() {}

    /** Replaces the folder with a row for each selected customer, and for each other who bought. */
    static void write(Folder folder, Scores scores, Release release) {
        BitSet selected = new BitSet();
        BitSet mailed = new BitSet();
        for (DecisionTable.File file : release.frozen().selected().files()) {
            for (Decision decision :
                    release.frozen().selected().between(scores.folder(), file.firstRank(), file.lastRank())) {
                int id = Math.toIntExact((Long) decision.key());
                selected.set(id);
                mailed.set(id, decision.outcome() == Decision.Outcome.SELECTED);
            }
        }
        folder.delete("");
        try (RowWriter writer = new RowWriter(folder, "outcomes.parquet", FIELDS, 0)) {
            scores.withoutKept().rows().in(scores.folder()).forEach(customer -> {
                long id = (Long) requireNonNull(customer[0]);
                double share = (Double) requireNonNull(customer[Scores.SCORE]);
                Random random = new Random(new SplittableRandom(~id).nextLong());
                boolean bought = random.nextDouble() < share * (mailed.get((int) id) ? 0.9 + share : 0.9);
                if (bought || selected.get((int) id)) {
                    writer.write(new @Nullable Object[] {
                        id,
                        selected.get((int) id) ? mailed.get((int) id) : null,
                        bought ? release.date().plusDays(1L + random.nextInt(DAYS)) : null,
                        bought ? Math.round(100 * Math.exp(2.5 + 0.5 * random.nextGaussian())) / 100.0 : null
                    });
                }
            });
        }
    }
}
