package dev.shortlist.schedule;

import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.catalog.Catalog;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores each campaign's cron expression and time zone, and when they took effect. */
public record Schedules(Catalog catalog) {

    /** @param schedule null if the campaign has no schedule or has been removed */
    public void set(String campaign, @Nullable Schedule schedule) {
        catalog.change(handle -> {
            if (schedule == null) {
                handle.execute("delete from schedules where campaign = ?", campaign);
                return;
            }
            handle.execute(
                    "delete from schedules where campaign = ? and (cron <> ? or zone <> ?)",
                    campaign,
                    schedule.cron(),
                    schedule.zone());
            handle.execute(
                    "insert into schedules (campaign, cron, zone, since) values (?, ?, ?, ?) on conflict (campaign) do nothing",
                    campaign,
                    schedule.cron(),
                    schedule.zone(),
                    catalog.now().toEpochMilli());
        });
    }

    /** A campaign's cron expression and time zone, and the instant at which they took effect. */
    public record Entry(String campaign, Schedule times, Instant since) {}

    public List<Entry> list() {
        return catalog.read(handle -> handle.select("select * from schedules order by campaign")
                .map((row, context) -> new Entry(
                        row.getString("campaign"),
                        Schedule.at(row.getString("cron"), row.getString("zone"), null),
                        Instant.ofEpochMilli(row.getLong("since"))))
                .list());
    }
}
