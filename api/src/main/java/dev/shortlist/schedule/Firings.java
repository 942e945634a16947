package dev.shortlist.schedule;

import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.RunFailure;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The firings (occurrences of schedules) stored in the catalog. The first server to insert a firing starts it; other servers see the row and add no duplicate. */
public record Firings(Catalog catalog) {

    /** How many occurrences of a campaign's schedule have one status. */
    public record Count(String campaign, String status, long firings, Instant last) {}

    public Firing add(String campaign, LocalDateTime due, String zone) {
        return get(catalog.insert(
                "insert into firings (campaign, due, zone, status, changed_at) values (?, ?, ?, ?, ?) returning id",
                campaign,
                due.toString(),
                zone,
                Firing.Status.RUNNING.toString(),
                catalog.now().toEpochMilli()));
    }

    public List<Firing> onDay(String campaign, LocalDate date) {
        return select("campaign = ? and due like ? order by id", campaign, date + "T%");
    }

    /** Whether the firing's schedule has already delivered a list for a later date, as when releases are approved out of order. */
    public boolean isOvertaken(Firing firing) {
        return !select(
                        "campaign = ? and due >= ? and status = ? limit 1",
                        firing.campaign(),
                        firing.date().plusDays(1).toString(),
                        Firing.Status.SUCCEEDED.toString())
                .isEmpty();
    }

    /** Returns the most recent occurrences of a campaign's schedule, newest first. */
    public List<Firing> latest(String campaign, int limit) {
        return select("campaign = ? order by id desc limit ?", campaign, limit);
    }

    /**
     * Returns the firings (occurrences of schedules) whose status may need updating: pending firings; a campaign's latest firing, if it was
     * rejected and its date now has another release; and succeeded firings whose release was cancelled or superseded.
     */
    public List<Firing> toFollow() {
        return select("""
     status = 'pending'
     or status = 'rejected'
         and exists (select 1 from releases where releases.campaign = firings.campaign and send_date = substr(firings.due, 1, 10)
                        and state in ('pending', 'ready', 'exported'))
         and not exists (select 1 from firings later where later.campaign = firings.campaign and later.id > firings.id)
     or status = 'succeeded' and release_id in (select id from releases where state in ('cancelled', 'superseded'))
     order by id""");
    }

    public void noteRetry(long id) {
        catalog.execute(
                "update firings set retried_at = ? where id = ?", catalog.now().toEpochMilli(), id);
    }

    /** Increments the attempt count of the current step of a schedule's occurrence, and returns the updated occurrence. */
    public Firing begin(long id) {
        catalog.execute("update firings set attempts = attempts + 1 where id = ?", id);
        return get(id);
    }

    /** Sets the status of a schedule's occurrence by compare-and-set. Returns false, changing nothing, if its status or release has changed since it was read. */
    public boolean move(Firing seen, Firing.Status status, @Nullable Long release, @Nullable RunFailure failure) {
        return catalog.write(handle -> {
            Firing now = get(seen.id());
            return now.status() == seen.status()
                    && Objects.equals(now.release(), seen.release())
                    && handle.execute(
                                    "update firings set status = ?, attempts = 0, release_id = cast(? as bigint), error = ?, changed_at = ? where id = ?",
                                    status.toString(),
                                    release,
                                    failure == null ? null : Json.write(failure),
                                    catalog.now().toEpochMilli(),
                                    seen.id())
                            == 1;
        });
    }

    public List<Count> counts() {
        return catalog.list(
                Count.class,
                "select campaign, status, count(*) as firings, max(changed_at) as last from firings group by campaign, status");
    }

    public Firing get(long id) {
        return select("id = ?", id).get(0);
    }

    private List<Firing> select(String condition, Object... arguments) {
        return catalog.list(
                Firing.class,
                "select *, release_id as \"release\", error as failure from firings where " + condition,
                arguments);
    }
}
