package dev.shortlist.access;

import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.export.Export;
import dev.shortlist.export.Exports;
import java.util.Optional;

/** Records who changed what, and who downloaded a list of customers. An entry made inside a transaction commits or rolls back with it. */
public record AuditLog(Catalog catalog) {

    /** The action of an entry whose detail is just a customer's key. */
    public static final String LOOKED_UP = "looked up";

    public static final String DOWNLOADED = "downloaded";
    public static final String REFUSED = "refused";

    static final int MAX_STRANGER_ENTRIES = 10_000;

    public void record(Caller caller, String action, Ref subject, String detail) {
        insert(caller.name(), caller.roles().toString(), action, subject, detail);
    }

    /** Records the refusal of someone who has no role. Only the newest such entries are kept, so that a stranger cannot fill the disk. */
    public void recordStranger(String actor, Ref subject, String detail) {
        catalog.change(handle -> {
            insert(actor, "none", REFUSED, subject, detail);
            handle.execute(
                    "delete from audit where role = 'none' and id <= (select id from audit where role = 'none' order by id desc limit 1 offset ?)",
                    MAX_STRANGER_ENTRIES);
        });
    }

    private void insert(String actor, String role, String action, Ref subject, String detail) {
        catalog.execute(
                "insert into audit (logged_at, actor, role, action, subject, detail) values (?, ?, ?, ?, ?, ?)",
                catalog.now().toEpochMilli(),
                actor,
                role,
                action,
                subject.toString(),
                detail);
    }

    /** Records an export that completes in one step, such as a download of scores, in both the {@code exports} table and the audit log. */
    public void recordExport(Caller caller, Ref subject, Export.Facts facts) {
        catalog.change(handle -> {
            new Exports(catalog).add(subject, caller.name(), catalog.today(), facts);
            record(caller, DOWNLOADED, subject, facts.detail());
        });
    }

    /** Returns the name of the last caller whose highest role is the given one, and who created or changed the definition. */
    public Optional<String> lastEditor(Ref subject, String role) {
        return catalog.first(
                String.class,
                "select actor from audit where subject = ? and role like ? and action in ('created', 'changed') order by id desc limit 1",
                subject.toString(),
                role + "%");
    }
}
