package dev.shortlist.access;

import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Who changed what, and who took a list of customers. An entry made inside a transaction stands or falls with it. */
public final class AuditLog {
    /** One action. */
    public record Entry(Instant at, String actor, String role, String action, String subject, String detail) {}

    /** The action of an entry whose detail is just a customer's key. */
    public static final String LOOKED_UP = "looked up";

    private final Catalog catalog;

    public AuditLog(Catalog catalog) {
        this.catalog = catalog;
    }

    public void record(Caller caller, String action, Ref subject, String detail) {
        catalog.change(handle -> handle.execute(
                "insert into audit (logged_at, actor, role, action, subject, detail) values (?, ?, ?, ?, ?, ?)",
                catalog.now().toEpochMilli(),
                caller.name(),
                caller.role().toString(),
                action,
                subject.toString(),
                detail));
    }

    /** The newest first. */
    public List<Entry> list(Caller caller, int limit, long offset) {
        caller.may().readAuditLog().require();
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    /** Each time that a list of a thing's customers was taken. */
    public List<Entry> downloadsOf(Ref subject) {
        return select("subject = ? and action = 'downloaded' order by id", subject.toString());
    }

    /** Each thing that has been downloaded, in the order of its first download. */
    public List<String> downloaded() {
        return catalog.read(handle -> handle.select(
                        "select subject from audit where action = 'downloaded' group by subject order by min(id)")
                .mapTo(String.class)
                .list());
    }

    private List<Entry> select(String condition, Object... arguments) {
        return catalog.read(handle -> handle.select("select * from audit where " + condition, arguments)
                .map((row, context) -> new Entry(
                        Instant.ofEpochMilli(row.getLong("logged_at")),
                        row.getString("actor"),
                        row.getString("role"),
                        row.getString("action"),
                        row.getString("subject"),
                        row.getString("detail")))
                .list());
    }

    /** Of those with a role, who last wrote a definition. */
    public Optional<String> lastEditor(Ref subject, String role) {
        return catalog.read(handle -> handle.select(
                        "select actor from audit where subject = ? and role = ? and action in ('created', 'changed') order by id desc limit 1",
                        subject.toString(),
                        role)
                .mapTo(String.class)
                .findOne());
    }
}
