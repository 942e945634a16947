package dev.shortlist.export;

import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Lease;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * The {@code exports} table. An export to a file or a table is recorded as running before anybody can see its list, and
 * is settled once the list has been moved into place. Its process holds a {@link Lease} meanwhile, so that another
 * process can settle the export after a crash.
 */
public record Exports(Catalog catalog) {
    private static final String TABLE = "exports";
    private static final Duration BETWEEN_RESUMES = Duration.ofMinutes(10);

    /** Records a list that is sent as soon as the transaction ends, such as a download. */
    public Export add(Ref subject, String actor, LocalDate day, Export.Facts facts) {
        return get(catalog.insert(
                "insert into exports (subject, actor, exported_at, export_day, destination, row_count, checksum, detail, contents, status) values (?, ?, ?, ?, ?, ?, ?, ?, ?, 'done') returning id",
                subject.toString(),
                actor,
                catalog.now().toEpochMilli(),
                day.toString(),
                facts.destination(),
                facts.count(),
                facts.checksum(),
                facts.detail(),
                Json.write(facts.contents())));
    }

    /** A running export, with the lease of the process that writes it. */
    public record Started(Export export, Lease lease) {}

    /** Records an export as running in this process. Unless it is a download, interrupted exports of the same release, run or holdout will no longer be resumed. */
    public Started start(Ref subject, String actor, LocalDate day, Export.Facts facts) {
        return catalog.write(handle -> {
            if (facts.destination() != null) {
                handle.execute("update exports set to_resume = false where subject = ?", subject.toString());
            }
            long id = add(subject, actor, day, facts).id();
            Lease lease = Lease.take(catalog, TABLE, id);
            return new Started(get(id), lease);
        });
    }

    public Export settle(long id, Export.Status status) {
        catalog.execute("update exports set status = ?, lease_until = null where id = ?", status.toString(), id);
        return get(id);
    }

    /** Runs an action, in one transaction, on each running export whose process has died. */
    public void forEachAbandoned(Consumer<Export> action) {
        Lease.endLapsed(catalog, TABLE, (handle, id) -> action.accept(get(id)));
    }

    /** Claims and returns the interrupted exports that must be written again. No other call returns them for the next 10 minutes. */
    public List<Export> takeToResume() {
        long now = catalog.leaseTime().toEpochMilli();
        String due = "status in ('partial', 'failed') and to_resume and coalesce(lease_until, 0) < ?";
        return select(due, now).isEmpty()
                ? List.of()
                : catalog.write(handle -> {
                    List<Export> taken = select(due, now);
                    handle.execute(
                            "update exports set lease_until = ? where " + due, now + BETWEEN_RESUMES.toMillis(), now);
                    return taken;
                });
    }

    public void setToResume(long id, boolean resume) {
        catalog.execute("update exports set to_resume = ? where id = ?", resume, id);
    }

    /** Returns the exports of a release, run or holdout, oldest first, including failed exports. */
    public List<Export> of(Ref subject) {
        return select("subject = ?", subject.toString());
    }

    /** Returns every release, run or holdout that has an export which did not fail, in the order of first export. */
    public List<Ref> subjects() {
        String query = "select subject from exports where status <> 'failed' group by subject order by min(id)";
        return catalog.list(String.class, query).stream().map(Ref::parse).toList();
    }

    private Export get(long id) {
        return select("id = ?", id).get(0);
    }

    private List<Export> select(String condition, Object... arguments) {
        return catalog.read(handle -> handle.select(
                        "select * from exports where " + condition + " order by id", arguments)
                .map((row, context) -> new Export(
                        row.getLong("id"),
                        Ref.parse(row.getString("subject")),
                        row.getString("actor"),
                        Instant.ofEpochMilli(row.getLong("exported_at")),
                        LocalDate.parse(row.getString("export_day")),
                        Export.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
                        new Export.Facts(
                                row.getString("destination"),
                                row.getLong("row_count"),
                                row.getString("checksum"),
                                row.getString("detail"),
                                Json.read(row.getString("contents"), Export.Contents.class))))
                .list());
    }

    /** Returns every path and table to which a release has been exported. */
    public List<String> releaseDestinations() {
        return catalog.list(
                String.class,
                "select distinct destination from exports where subject like 'release %' and destination is not null");
    }
}
