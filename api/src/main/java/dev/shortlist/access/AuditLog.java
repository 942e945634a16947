package dev.shortlist.access;

import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.export.Export;
import dev.shortlist.export.Exports;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Records who changed what, and who downloaded a list of customers. An entry made inside a transaction commits or rolls back with it. */
public record AuditLog(Catalog catalog) {
    /** One action. */
    public record Entry(Instant at, String actor, String role, String action, String subject, String detail) {}

    /** The action of an entry whose detail is just a customer's key. */
    public static final String LOOKED_UP = "looked up";

    public static final String DOWNLOADED = "downloaded";

    public void record(Caller caller, String action, Ref subject, String detail) {
        catalog.execute(
                "insert into audit (logged_at, actor, role, action, subject, detail) values (?, ?, ?, ?, ?, ?)",
                catalog.now().toEpochMilli(),
                caller.name(),
                caller.role().toString(),
                action,
                subject.toString(),
                detail);
    }

    /** Returns a page of audit entries, newest first. */
    public List<Entry> list(Caller caller, int limit, long offset) {
        caller.may().readAuditLog().require();
        return catalog.list(
                Entry.class, "select *, logged_at as at from audit order by id desc limit ? offset ?", limit, offset);
    }

    /** Records an export that completes in one step, such as a download of scores, in both the {@code exports} table and the audit log. */
    public void recordExport(Caller caller, Ref subject, Export.Facts facts) {
        catalog.change(handle -> {
            new Exports(catalog).add(subject, caller.name(), catalog.today(), facts);
            record(caller, DOWNLOADED, subject, facts.detail());
        });
    }

    /** Returns the name of the last caller with the given role who created or changed the definition. */
    public Optional<String> lastEditor(Ref subject, String role) {
        return catalog.first(
                String.class,
                "select actor from audit where subject = ? and role = ? and action in ('created', 'changed') order by id desc limit 1",
                subject.toString(),
                role);
    }
}
