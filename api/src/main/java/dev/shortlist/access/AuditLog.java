package dev.shortlist.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import java.time.Instant;
import java.util.List;

/** Who changed what, and who took a list of customers. An entry made inside a transaction stands or falls with it. */
public final class AuditLog {
    private final Catalog catalog;

    public AuditLog(Catalog catalog) {
        this.catalog = catalog;
    }

    public void record(Caller caller, String action, Ref subject, String detail) {
        catalog.change(handle -> handle.execute(
                "insert into audit (logged_at, actor, role, action, subject, detail) values (?, ?, ?, ?, ?, ?)",
                Instant.now().toEpochMilli(),
                caller.name(),
                caller.role().toString(),
                action,
                subject.toString(),
                detail));
    }

    /** The newest first. */
    public List<ObjectNode> list(Caller caller, int limit, long offset) {
        caller.require(Role.ADMIN, "read the audit log");
        return catalog.read(handle -> handle.select(
                        "select * from audit order by id desc limit ? offset ?", limit, offset)
                .map((row, context) -> Json.object()
                        .put(
                                "at",
                                Instant.ofEpochMilli(row.getLong("logged_at")).toString())
                        .put("actor", row.getString("actor"))
                        .put("role", row.getString("role"))
                        .put("action", row.getString("action"))
                        .put("subject", row.getString("subject"))
                        .put("detail", row.getString("detail")))
                .list());
    }
}
