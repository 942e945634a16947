package dev.shortlist.campaign.measure;

import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The offer and test cell of each customer whom some releases selected, as one side of a join. */
final class Assignments implements Serializable {
    /**
     * @param release the position of the release in the list
     * @param value what a response to the customer's offer is worth; 0 without offers
     */
    record Assigned(int release, Variant variant, double value) {
        boolean isControl() {
            return variant.cell().equals(Campaign.CONTROL);
        }
    }

    private static final int CELL = 1;
    private static final int OFFER = 2;
    private static final int VALUE = 3;

    private final List<StoredRows> tables = new ArrayList<>();

    /** By release, every offer and test cell that a customer can have, controls included. */
    private final List<List<Variant>> variants = new ArrayList<>();

    Assignments(List<Release> releases) {
        for (Release release : releases) {
            DecisionTable selected = release.frozen().selected();
            tables.add(
                    selected.offers() == 0
                            ? selected.rows().select(Release.CELL)
                            : selected.rows().select(Release.CELL, Release.OFFER, OfferFacts.VALUE));
            variants.add(release.frozen().campaign().variants().stream()
                    .flatMap(variant -> Stream.of(variant, new Variant(variant.offer(), Campaign.CONTROL)))
                    .distinct()
                    .toList());
        }
    }

    KeyedRecords records(ScoringEngine engine) {
        return KeyedRecords.ofStored(engine, tables, (release, row, payload) -> {
            boolean withOffers = variants.get(release).get(0).offer() != null;
            Variant variant = new Variant(
                    withOffers ? (String) row.cell(OFFER).value() : null,
                    String.valueOf(row.cell(CELL).value()));
            payload.addInt(release);
            payload.addInt(variants.get(release).indexOf(variant));
            payload.addLong(withOffers ? row.cell(VALUE).bits() : 0);
            return true;
        });
    }

    Assigned read(ByteBuffer record) {
        int release = record.getInt();
        return new Assigned(release, variants.get(release).get(record.getInt()), record.getDouble());
    }
}
