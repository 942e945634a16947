package dev.shortlist.campaign.history;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.StoredRows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The customers whom some releases selected, read in one job however many releases there are. */
public final class ContactHistory {
    /** Whether a release's controls count as its contacts. */
    public enum Controls {
        COUNT,
        DO_NOT_COUNT
    }

    private ContactHistory() {}

    /**
     * Returns a record for each selected customer, whose payload is an entry: twice the release's index in the list. A customer who was
     * withheld before any export, or whose message bounced, has a second record that cancels the contact. Its entry is one higher.
     */
    public static KeyedRecords of(ScoringEngine engine, List<Release> releases, Controls controls) {
        List<StoredRows> tables = new ArrayList<>();
        List<Integer> entries = new ArrayList<>();
        for (int place = 0; place < releases.size(); place++) {
            Release release = releases.get(place);
            tables.add(release.frozen().selected().rows().select(Release.CELL));
            entries.add(2 * place);
            for (DecisionTable takenBack :
                    Iterables.concat(release.neverExported(), Lists.transform(release.bounces(), Bounces::decisions))) {
                tables.add(takenBack.rows().select(Release.CELL));
                entries.add(2 * place + 1);
            }
        }
        return KeyedRecords.ofStored(engine, tables, (table, row, payload) -> {
            payload.addInt(entries.get(table));
            return controls == Controls.COUNT
                    || !Campaign.CONTROL.equals(row.cell(1).value());
        });
    }

    public static boolean cancelsContact(int entry) {
        return entry % 2 == 1;
    }

    /** Returns how many contacts one customer's records stand for: those that were made, less those that were cancelled. */
    public static int countIn(Iterable<ByteBuffer> records) {
        return Streams.stream(records)
                .mapToInt(entry -> cancelsContact(entry.getInt()) ? -1 : 1)
                .sum();
    }
}
