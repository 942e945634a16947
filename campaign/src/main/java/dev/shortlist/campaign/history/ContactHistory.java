package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.StoredRows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The customers whom some releases selected, read in one job however many releases there are. */
public final class ContactHistory {
    /** Whether a release's controls count as its contacts. */
    public enum Controls {
        COUNT,
        DO_NOT_COUNT
    }

    private static final int CELL = 1;
    private static final int OFFER = 2;

    /** An entry is an int that stands for one contact. This is the bit that marks a cancelled contact. The bits below it hold the channel, and those above it the release. */
    private static final int CANCELS = Channel.CODES;

    private static final int ENTRIES_PER_RELEASE = 2 * CANCELS;

    private ContactHistory() {}

    /**
     * Returns a record for each selected customer, whose payload is an entry: an int that holds the release's index in the
     * list and the customer's channel. A customer who was withheld before any export, or whose message bounced, has a second
     * record whose entry cancels the contact.
     */
    public static KeyedRecords of(ScoringEngine engine, List<Release> releases, Controls controls) {
        List<StoredRows> tables = new ArrayList<>();
        List<Integer> entries = new ArrayList<>();
        List<Map<String, Integer>> channelsByOffer = new ArrayList<>();
        for (int place = 0; place < releases.size(); place++) {
            Release release = releases.get(place);
            Campaign campaign = release.frozen().campaign();
            Set<String> offers = campaign.offers().keySet();
            StoredRows selected = release.frozen().selected().rows();
            tables.add(offers.isEmpty() ? selected.select(Release.CELL) : selected.select(Release.CELL, Release.OFFER));
            entries.add(ENTRIES_PER_RELEASE * place + (offers.isEmpty() ? Channel.codeOf(campaign.channel()) : 0));
            channelsByOffer.add(Maps.toMap(offers, offer -> Channel.codeOf(campaign.channelOf(offer))));
            for (DecisionTable takenBack :
                    Iterables.concat(release.neverExported(), Lists.transform(release.bounces(), Bounces::decisions))) {
                tables.add(takenBack.rows().select(Release.CELL));
                entries.add(ENTRIES_PER_RELEASE * place + CANCELS);
                channelsByOffer.add(Map.of());
            }
        }
        return KeyedRecords.ofStored(engine, tables, (table, row, payload) -> {
            Map<String, Integer> channels = channelsByOffer.get(table);
            payload.addInt(entries.get(table)
                    + (channels.isEmpty()
                            ? 0
                            : requireNonNull(channels.get(row.cell(OFFER).value()))));
            return controls == Controls.COUNT
                    || !Campaign.CONTROL.equals(row.cell(CELL).value());
        });
    }

    /** Returns whether a packed contact still counts towards the contact caps. It does not if the same customer's {@code entries} say that the message bounced, or was left out of every export. */
    public static boolean stands(int entry, int[] entries) {
        return !Ints.contains(entries, ENTRIES_PER_RELEASE * releaseOf(entry) + CANCELS);
    }

    /** Unpacks the release of a packed contact, as an index into the list that was given to {@link #of}. */
    public static int releaseOf(int entry) {
        return entry / ENTRIES_PER_RELEASE;
    }

    public static @Nullable Channel channelOf(int entry) {
        return Channel.ofCode(entry % Channel.CODES);
    }

    /** Returns how many contacts one customer's records stand for: those that were made, less those that were cancelled. */
    public static int countIn(Iterable<ByteBuffer> records) {
        return Streams.stream(records)
                .mapToInt(entry -> (entry.getInt() & CANCELS) != 0 ? -1 : 1)
                .sum();
    }
}
