package dev.shortlist.service;

import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.schedule.Firing;
import dev.shortlist.schedule.Firings;
import dev.shortlist.schedule.Schedules;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows each schedule's next due time and its recent occurrences (firings). */
public record ScheduleService(Catalog catalog, Campaigns campaigns) implements Kind<ScheduleService.View> {
    private static final int FIRINGS_SHOWN = 20;

    /**
     * A campaign's schedule. All due times are local times in the schedule's zone.
     *
     * @param firings the 20 most recent firings, newest first
     */
    public record View(
            String campaign,
            String cron,
            String zone,
            @Nullable LocalDateTime next,
            List<FiringView> firings) {
        /** Only a schedule's last occurrence on a date can be retried. */
        public boolean canRetry(FiringView firing) {
            return firing.status.isFailure()
                    && firings.stream()
                            .noneMatch(later -> later.due.isAfter(firing.due)
                                    && later.due.toLocalDate().equals(firing.due.toLocalDate()));
        }
    }

    /** @param error why the schedule's occurrence ended without a list */
    public record FiringView(
            LocalDateTime due,
            Firing.Status status,
            @Nullable Long release,
            @Nullable String error,
            Instant changedAt) {}

    @Override
    public String name() {
        return "schedule";
    }

    @Override
    public List<View> list(Caller caller, Page page) {
        return page.of(new Schedules(catalog).list()).stream()
                .map(entry -> view(caller, entry.campaign(), entry.times()))
                .toList();
    }

    @Override
    public View show(Caller caller, String campaign) {
        Schedule schedule = campaigns.definitions().get(campaign).schedule();
        if (schedule == null) {
            throw ShortlistException.notFound(
                    "Campaign " + campaign + " has no schedule. Give it one in its definition.");
        }
        return view(caller, campaign, schedule);
    }

    @Override
    public void remove(Caller caller, String campaign) {
        throw ShortlistException.invalid(
                "A schedule is a part of its campaign. To stop it, define the campaign again without it.");
    }

    public List<Firings.Count> counts() {
        return new Firings(catalog).counts();
    }

    private View view(Caller caller, String campaign, Schedule schedule) {
        List<FiringView> recent = new ArrayList<>();
        for (Firing firing : new Firings(catalog).latest(campaign, FIRINGS_SHOWN)) {
            String error = firing.failure() == null
                    ? null
                    : caller.read(firing.failure().inParts());
            recent.add(new FiringView(firing.due(), firing.status(), firing.release(), error, firing.changedAt()));
        }
        LocalDateTime next = schedule.nextDue(catalog.now()).orElse(null);
        return new View(campaign, schedule.cron(), schedule.zone(), next, recent);
    }
}
