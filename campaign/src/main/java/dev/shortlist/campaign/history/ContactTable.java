package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The contact history as rows that anyone can query: one for each customer whom a release selected, controls included.
 * As for the contact caps, a customer who was withheld before any export is no contact.
 */
public final class ContactTable {
    private static final List<Field> FIELDS = List.of(
            text("key"),
            text("campaign"),
            new Field("release", Field.Type.INTEGER),
            text(Release.OFFER),
            text(Release.CELL),
            text("channel"),
            new Field("send_date", Field.Type.DATE),
            new Field("exported_on", Field.Type.DATE),
            new Field("bounced", Field.Type.BOOLEAN),
            text("entity"),
            text("state"),
            new Field("pruned", Field.Type.BOOLEAN));

    /** The columns that Spark's executors write for each customer. The driver adds the other columns, such as the campaign and the send date, from the customer's release. */
    private static final List<Field> OF_CUSTOMER = List.of(
            text(StoredRows.KEY), text(Release.OFFER), text(Release.CELL), new Field("bounced", Field.Type.BOOLEAN));

    /** A destination holds several parts in memory at once, so a part must be small. */
    private static final int PART_ROWS = 1 << 17;

    private final List<RowSource> sources = new ArrayList<>();
    private long count;

    /** Reads the releases' decisions in one Spark job, which writes its results to {@code directory} in the workspace. */
    public ContactTable(ScoringEngine engine, List<Release> releases, String directory) {
        List<Task> tasks = releases.stream()
                .flatMap(release -> release.frozen().selected().files().stream()
                        .map(file -> new Task(
                                release.id(),
                                release.frozen().selected().key(),
                                file,
                                release.neverExported(),
                                release.bounces().stream()
                                        .map(Bounces::decisions)
                                        .toList())))
                .toList();
        Folder folder = engine.folder();
        Map<Long, Release> byId = Maps.uniqueIndex(releases, Release::id);
        List<List<StoredRows.Part>> written = engine.spark()
                .context()
                .parallelize(tasks, Math.max(1, tasks.size()))
                .map(task -> task.run(folder, directory))
                .collect();
        // With one empty part, even a period with no contacts gives a Parquet file that has the columns.
        sources.add(new RowSource.FromReader(FIELDS, 0, 1, (part, action) -> {}));
        Streams.forEachPair(tasks.stream(), written.stream(), (task, parts) -> {
            StoredRows customers = new StoredRows(OF_CUSTOMER, parts);
            count += customers.count();
            sources.add(rowsOf(requireNonNull(byId.get(task.release)), customers.in(folder)));
        });
    }

    /** Returns the rows in the order of the releases, and within a release in the order of its list. */
    public RowSource rows() {
        return RowSource.concat(sources);
    }

    public long count() {
        return count;
    }

    private static RowSource rowsOf(Release release, RowSource customers) {
        Campaign campaign = release.frozen().campaign();
        Long id = release.id();
        String state = release.state().toString();
        LocalDate exportedOn =
                release.exports().isEmpty() ? null : release.exports().get(0).day();
        return new RowSource.FromReader(
                FIELDS,
                0,
                customers.parts(),
                (part, action) -> customers.read(part, row -> {
                    String offer = campaign.offers().isEmpty() ? null : (String) row[1];
                    action.accept(new @Nullable Object[] {
                        row[0],
                        release.campaign(),
                        id,
                        offer,
                        row[2],
                        Objects.toString(campaign.channelOf(offer), null),
                        release.date(),
                        exportedOn,
                        row[3],
                        release.entity(),
                        state,
                        release.pruned()
                    });
                }));
    }

    private static Field text(String name) {
        return new Field(name, Field.Type.TEXT);
    }

    /** An executor's work on one file of a release's selected customers. */
    private record Task(
            long release, Field key, DecisionTable.File file, List<DecisionTable> withheld, List<DecisionTable> bounces)
            implements Serializable {
        List<StoredRows.Part> run(Folder folder, String directory) {
            Set<Object> gone = keysIn(withheld, folder);
            Set<Object> bounced = keysIn(bounces, folder);
            StoredRows selected = new DecisionTable(key, List.of(file)).rows().select(Release.OFFER, Release.CELL);
            List<StoredRows.Part> parts = new ArrayList<>();
            try (RowReader row = selected.open(folder, selected.parts().get(0))) {
                boolean more = row.next();
                while (more) {
                    try (RowWriter writer =
                            new RowWriter(folder, directory + "/" + UUID.randomUUID() + ".parquet", OF_CUSTOMER, 0)) {
                        for (; more && writer.rows() < PART_ROWS; more = row.next()) {
                            Object customer = requireNonNull(row.cell(0).value());
                            if (!gone.contains(customer)) {
                                writer.write(new @Nullable Object[] {
                                    customer.toString(),
                                    row.cell(1).value(),
                                    row.cell(2).value(),
                                    bounced.contains(customer)
                                });
                            }
                        }
                        parts.add(writer.part());
                    }
                }
            }
            return parts;
        }

        /** Returns the keys in these tables that can be in this task's file. A release that version 0.1.0 pruned has no ranks to narrow the search. */
        private Set<Object> keysIn(List<DecisionTable> tables, Folder folder) {
            Set<Object> keys = new HashSet<>();
            for (DecisionTable table : tables) {
                if (file.firstRank() == 0) {
                    table.rows().narrowed(1).in(folder).forEach(row -> keys.add(requireNonNull(row[0])));
                } else {
                    table.forRanks(folder, file.firstRank(), file.lastRank(), decision -> keys.add(decision.key()));
                }
            }
            return keys;
        }
    }
}
