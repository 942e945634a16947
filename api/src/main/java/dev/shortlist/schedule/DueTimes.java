package dev.shortlist.schedule;

import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.catalog.Catalog;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Creates a firing (one occurrence of a schedule) when a schedule's time comes due, and never more than one for the same time. */
public record DueTimes(Catalog catalog) {

    /** @param added called inside the transaction that adds each firing (one occurrence of a schedule), which may be for a past day */
    public void fire(Consumer<Firing> added) {
        Instant now = catalog.now();
        for (Schedules.Entry schedule : new Schedules(catalog).list()) {
            Schedule times = schedule.times();
            LocalDateTime local = times.localTime(now);
            // Check the last due time before today first, so that it is reported as missed if it never fired.
            Stream.of(local.toLocalDate().atStartOfDay().minusMinutes(1), local)
                    .flatMap(moment -> times.lastDue(moment).stream())
                    .distinct()
                    .filter(due -> !due.isBefore(times.localTime(schedule.since())))
                    .filter(due -> needsFiring(schedule.campaign(), due, local))
                    .forEach(due -> catalog.change(handle -> {
                        if (needsFiring(schedule.campaign(), due, local)) {
                            added.accept(new Firings(catalog).add(schedule.campaign(), due, times.zone()));
                        }
                    }));
        }
    }

    /** A campaign has one release a day, so a later due time starts only if the schedule's earlier occurrences today all failed or were missed. */
    private boolean needsFiring(String campaign, LocalDateTime due, LocalDateTime now) {
        boolean today = due.toLocalDate().equals(now.toLocalDate());
        return new Firings(catalog)
                .onDay(campaign, due.toLocalDate()).stream()
                        .allMatch(earlier -> today
                                && earlier.status().isFailure()
                                && earlier.due().isBefore(due));
    }
}
