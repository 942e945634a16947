package dev.shortlist.source.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import dev.shortlist.source.Watermark;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A change log table, whose entries have increasing sequence numbers. A number is assigned before its transaction
 * commits, so a lower number can appear after a higher one was read. A purge can also restart the numbers from 1.
 *
 * @param from the table's name, as written in a FROM clause
 * @param sequence the quoted name of the sequence number column
 */
record ChangeLog(JdbcTable table, Dialect dialect, String from, List<JdbcColumn> columns, String sequence) {
    /** A gap in the log's sequence numbers that is older than this is assumed to come from a transaction that was rolled back. */
    private static final Duration LONGEST_TRANSACTION = Duration.ofDays(2);

    /** The most ranges of missing sequence numbers to remember for the next run. Beyond this, the oldest are merged into one range. */
    private static final int MAX_GAPS = 400;

    private static final int LAST_ENTRIES = 100;
    private static final long NO_START = Long.MIN_VALUE;

    /** @param before the last run's watermark, whose recently missing sequence numbers are carried over */
    Watermark watermark(@Nullable Watermark before) {
        long now = Instant.now().toEpochMilli();
        long position = bound("max").orElse(0L);
        List<Watermark.Gap> gaps = new ArrayList<>();
        if (before != null && continues(before)) {
            before.gaps().stream()
                    .filter(gap -> now - gap.seenAt() < LONGEST_TRANSACTION.toMillis())
                    .forEach(gaps::add);
            gaps.addAll(gapsBetween(before.position(), position, now));
        } else {
            gaps.addAll(gapsBetween(NO_START, position, now));
        }
        if (gaps.size() > MAX_GAPS) {
            List<Watermark.Gap> oldest = gaps.subList(0, gaps.size() - MAX_GAPS + 1);
            Watermark.Gap last = oldest.get(oldest.size() - 1);
            Watermark.Gap merged = new Watermark.Gap(oldest.get(0).from(), last.to(), last.seenAt());
            oldest.clear();
            gaps.add(0, merged);
        }
        return new Watermark(position, now, gaps, entriesUpTo(position), null);
    }

    /** Returns false if unread entries may have been purged, either above the watermark or among the missing sequence numbers that the watermark first recorded. */
    boolean reachesBackTo(Watermark mark) {
        if (!continues(mark)) {
            return false;
        }
        long first = bound("min").orElse(Long.MAX_VALUE);
        return mark.gaps().stream()
                .filter(gap -> gap.seenAt() == mark.takenAt())
                // The numbers below a log's first entry were purged before, and always look like missing entries.
                .filter(gap -> gap.from() > NO_START + 1)
                // If the entry after a missing number was purged, a late entry with that number would be gone too.
                .noneMatch(gap -> first > gap.to() + 1);
    }

    /** The condition for the entries that the run of this watermark may not have seen. */
    Sql since(Watermark mark, long overlap) {
        List<Object> bounds = new ArrayList<>(List.of(mark.position() - overlap));
        mark.gaps().forEach(gap -> Collections.addAll(bounds, gap.from(), gap.to()));
        String inGap = " or " + sequence + " between ? and ?";
        return new Sql(sequence + " > ?" + inGap.repeat(mark.gaps().size()), bounds);
    }

    /** Whether this is still the log that the watermark was taken of, with nothing missing after it. */
    private boolean continues(Watermark mark) {
        Map<Long, Long> entries = entriesUpTo(mark.position());
        Set<Long> common =
                Sets.intersection(entries.keySet(), mark.lastEntries().keySet());
        return common.isEmpty()
                ? bound("min").filter(first -> first == mark.position() + 1).isPresent()
                : bound("max").orElse(NO_START) >= mark.position()
                        && common.stream()
                                .allMatch(number -> Objects.equals(
                                        entries.get(number), mark.lastEntries().get(number)));
    }

    /** Returns the gaps in the sequence numbers above {@code after} and up to {@code last}, in ascending order. */
    private List<Watermark.Gap> gapsBetween(long after, long last, long now) {
        Sql edges = new Sql(
                "select shortlist_before, shortlist_number from (select " + sequence + " shortlist_number, lag("
                        + sequence
                        + ") over (order by " + sequence + ") shortlist_before from " + from + " where " + sequence
                        + " > ? and " + sequence + " <= ?) shortlist_numbers"
                        + " where shortlist_before is null or shortlist_number > shortlist_before + 1 order by shortlist_number desc",
                after,
                last);
        Sql.Reader<Watermark.Gap> gapBefore = row ->
                new Watermark.Gap((row.getObject(1) == null ? after : row.getLong(1)) + 1, row.getLong(2) - 1, now);
        List<Watermark.Gap> gaps =
                Lists.reverse(table.read(connection -> edges.first(MAX_GAPS, connection, dialect, gapBefore)));
        if (gaps.size() == MAX_GAPS) {
            gaps.set(0, new Watermark.Gap(after + 1, gaps.get(0).to(), now));
        }
        return gaps.stream().filter(gap -> gap.from() <= gap.to()).toList();
    }

    private Map<Long, Long> entriesUpTo(long position) {
        Sql entries = new Sql(
                "select " + columns.stream().map(JdbcColumn::selected).collect(joining(", ")) + ", " + sequence
                        + " from " + from + " where " + sequence + " between ? and ?",
                position - LAST_ENTRIES + 1,
                position);
        return table
                .read(connection ->
                        entries.list(connection, dialect, row -> Map.entry(row.getLong(columns.size() + 1), hash(row))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
    }

    private long hash(ResultSet entry) throws SQLException {
        StringBuilder cells = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            cells.append(columns.get(i).read(entry, i + 1)).append('\0');
        }
        return Hashing.farmHashFingerprint64().hashString(cells, UTF_8).asLong();
    }

    private Optional<Long> bound(String function) {
        return table.number("select " + function + "(" + sequence + ") from " + from);
    }
}
