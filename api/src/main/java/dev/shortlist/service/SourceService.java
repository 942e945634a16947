package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.Glance;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import dev.shortlist.workspace.Definitions;
import dev.shortlist.workspace.Ref;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Sources: an admin points at the warehouse, and an analyst may upload a file. */
public final class SourceService extends DefinedKind<SourceDefinition> {
    private final Consent consent;

    SourceService(ScoringEngine engine, Consent consent, AuditLog audit) {
        super(engine, engine.sources().definitions(), audit);
        this.consent = consent;
    }

    @Override
    void requireRight(Caller caller, String name) {
        super.requireRight(caller, name);
        consent.requireRightToSource(caller, name);
    }

    @Override
    public String name() {
        return "source";
    }

    @Override
    public List<String> columns() {
        return List.of("name", "location", "table", "key");
    }

    @Override
    SourceDefinition read(Fields fields) {
        return SourceDefinition.read(fields, Path.of(""));
    }

    @Override
    public Definitions.Change put(Caller caller, String name, Supplier<JsonNode> document) {
        caller.require(Role.ADMIN, "name a server path, a database or SQL; an analyst can upload a file, as text/csv");
        return super.put(caller, name, document);
    }

    /** Makes a source of a CSV file, if its start can be read with these settings. */
    public Definitions.Change upload(Caller caller, String name, JsonNode settings, Supplier<InputStream> csv) {
        requireRight(caller, name);
        new Ref(name(), name).checked();
        String file = Uploads.newFile();
        SourceDefinition source =
                Fields.read(settings, title(name), fields -> SourceDefinition.readUpload(fields, file));
        try {
            engine.sources().uploads().store(file, csv.get());
            engine.sources().open(new Source(name, source, List.of())).close();
            return store(caller, name, source);
        } finally {
            engine.sources().uploads().deleteIfUnused(file);
        }
    }

    @Override
    Definitions.Change store(Caller caller, String name, SourceDefinition definition) {
        Optional<String> replaced = uploadOf(name);
        Definitions.Change change = super.store(caller, name, definition);
        engine.workspace()
                .catalog()
                .afterCommit(() -> replaced.ifPresent(engine.sources().uploads()::deleteIfUnused));
        return change;
    }

    /** The columns that may be used, and for those who may see customers, the first rows. */
    public ObjectNode sample(Caller caller, String name) {
        Glance glance = new Glance(engine.sources());
        if (!caller.seesCustomerData()) {
            return glance.columns(name);
        }
        ObjectNode sample = glance.sample(name);
        audit.record(caller, "downloaded", Ref.source(name), "its first rows");
        return sample;
    }

    /** Checks the right and the request, and returns the work of counting the rows that pass a filter. */
    public Supplier<ObjectNode> count(Caller caller, String name, Supplier<JsonNode> request) {
        caller.require(Role.ANALYST, "count customers by a filter");
        String where = Fields.read(request.get(), "The count", fields -> fields.checked("where", Filter::parse));
        return () -> new Glance(engine.sources()).count(name, where);
    }

    /** Where the warehouse is, is an admin's business. */
    @Override
    public ObjectNode show(Caller caller, String name) {
        ObjectNode json = super.show(caller, name);
        return caller.isAdmin() ? json : json.remove(List.of("location", "table", "query", "password_env", "changes"));
    }

    @Override
    public void remove(Caller caller, String name) {
        Optional<String> upload = uploadOf(name);
        super.remove(caller, name);
        upload.ifPresent(engine.sources().uploads()::deleteIfUnused);
    }

    private Optional<String> uploadOf(String name) {
        return definitions.find(name).map(entry -> entry.definition().upload());
    }
}
