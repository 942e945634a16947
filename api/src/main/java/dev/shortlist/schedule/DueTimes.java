package dev.shortlist.schedule;

import dev.shortlist.catalog.Catalog;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns the times of schedules that have come into firings, each once. */
public record DueTimes(Catalog catalog) {

    /** @param added runs in the transaction that adds a firing, which may be of a day that is over */
    public void fire(Consumer<Firing> added) {
        Instant now = catalog.now();
        for (Schedules.Entry schedule : new Schedules(catalog).list()) {
            LocalDateTime local = schedule.times().localTime(now);
            // The last time before today comes first, so that it is told as missed if nothing fired.
            Stream.of(local.toLocalDate().atStartOfDay().minusMinutes(1), local)
                    .flatMap(moment -> schedule.times().lastDue(moment).stream())
                    .distinct()
                    .filter(due -> !due.isBefore(schedule.times().localTime(schedule.since())))
                    .filter(due -> needsFiring(schedule.campaign(), due, local))
                    .forEach(due -> catalog.change(handle -> {
                        if (needsFiring(schedule.campaign(), due, local)) {
                            added.accept(new Firings(catalog)
                                    .add(
                                            schedule.campaign(),
                                            due,
                                            schedule.times().zone()));
                        }
                    }));
        }
    }

    /** A campaign has one release a day, so a later time only tries again what has failed today. */
    private boolean needsFiring(String campaign, LocalDateTime due, LocalDateTime now) {
        boolean today = due.toLocalDate().equals(now.toLocalDate());
        return new Firings(catalog)
                .onDay(campaign, due.toLocalDate()).stream()
                        .allMatch(earlier -> today
                                && earlier.status().isFailure()
                                && earlier.due().isBefore(due));
    }
}
