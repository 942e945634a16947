package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.spark.Cells;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/** Counts the outcome rows that are dated before and after the response window, the days on which an outcome counts. */
final class DateTally implements Serializable {
    private long before;
    private long after;
    private long undated;
    private long latest = Long.MIN_VALUE;

    /** Counts the dates of one Spark task's outcome rows. Each task gets its own copy, and reports its tally once. */
    static final class Counter implements Serializable {
        private final CollectionAccumulator<DateTally> tallies;
        private final long first;
        private final long last;
        private transient @Nullable DateTally own;

        Counter(ScoringEngine engine, Outcomes.Window window) {
            tallies = engine.spark().context().sc().collectionAccumulator();
            first = window.first().toEpochDay();
            last = window.last().toEpochDay();
        }

        void count(Cells row, int dateAt) {
            if (own == null) {
                own = new DateTally();
                tallies.add(own);
            }
            if (row.isNull(dateAt)) {
                own.undated++;
                return;
            }
            int day = row.getInt(dateAt);
            own.before += day < first ? 1 : 0;
            own.after += day > last ? 1 : 0;
            own.latest = Math.max(own.latest, day);
        }

        DateTally total() {
            DateTally sum = new DateTally();
            for (DateTally each : tallies.value()) {
                sum.before += each.before;
                sum.after += each.after;
                sum.undated += each.undated;
                sum.latest = Math.max(sum.latest, each.latest);
            }
            return sum;
        }
    }

    /** Returns the counts, and warns of dates that suggest missing responses. */
    WindowCounts checked(Outcomes.Window window, String source, List<String> warnings) {
        if (undated > 0) {
            warnings.add(formatted("%,d rows of %s have no date, and count as no response.", undated, source));
        }
        if (latest != Long.MIN_VALUE && latest < window.last().toEpochDay()) {
            warnings.add("The last row of " + source + " is dated " + LocalDate.ofEpochDay(latest)
                    + ", and the window ends on " + window.last()
                    + ". If later outcomes are missing, too few customers count as responders.");
        }
        return new WindowCounts(window.first(), window.last(), window.column(), before, after);
    }
}
