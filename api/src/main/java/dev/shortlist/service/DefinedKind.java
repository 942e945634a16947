package dev.shortlist.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import java.util.List;
import java.util.function.Supplier;

/** A kind whose things are documents that analysts may change, unless an admin defined them. */
public abstract class DefinedKind<T> implements Kind {
    final ScoringEngine engine;
    final Definitions<T> definitions;
    final AuditLog audit;

    DefinedKind(ScoringEngine engine, Definitions<T> definitions, AuditLog audit) {
        this.engine = engine;
        this.definitions = definitions;
        this.audit = audit;
    }

    abstract T read(Fields fields);

    /**
     * Defines a thing from its document, in which what {@link #show} adds may be left. Its version is then the
     * precondition, if there is no other.
     */
    public Definitions.Change put(Caller caller, String name, Supplier<JsonNode> request, Precondition precondition) {
        requireRight(caller, name);
        JsonNode document = request.get();
        requireRightToContent(caller, document);
        Problems problems = new Problems();
        problems.attempt(() -> new Ref(name(), name).checked());
        T definition = problems.attempt(() -> Fields.read(document, title(name), fields -> {
            fields.text("defined_by");
            fields.text("version");
            if (!name.equals(requireNonNullElse(fields.text("name"), name))) {
                fields.problem("the name in the document is not the one in the URL. Leave it out.");
            }
            return read(fields);
        }));
        problems.throwIfAny();
        boolean versioned = precondition instanceof Precondition.None && document.hasNonNull("version");
        return store(
                caller,
                name,
                requireNonNull(definition),
                versioned
                        ? new Precondition.Version(
                                List.of(document.get("version").asText()))
                        : precondition);
    }

    /** Refuses a document that the caller may not store, under whatever name. */
    void requireRightToContent(Caller caller, JsonNode document) {}

    void requirePrecondition(Precondition precondition, String name) {
        precondition.check(
                title(name),
                definitions.find(name).map(Definitions.Entry::version).orElse(null));
    }

    Definitions.Change store(Caller caller, String name, T definition, Precondition precondition) {
        return engine.workspace().catalog().write(handle -> {
            requireRight(caller, name);
            requirePrecondition(precondition, name);
            Definitions.Change change =
                    definitions.put(name, definition, caller.role().toString());
            if (change != Definitions.Change.UNCHANGED) {
                audit.record(caller, change.toString(), new Ref(name(), name), Json.write(definition));
            }
            return change;
        });
    }

    @Override
    public List<ObjectNode> list(Caller caller, Page page) {
        return page.of(definitions.names()).stream()
                .map(name -> show(caller, name))
                .toList();
    }

    @Override
    public ObjectNode show(Caller caller, String name) {
        return definitions.entry(name).toJson();
    }

    @Override
    public void remove(Caller caller, String name) {
        engine.workspace().catalog().change(handle -> {
            if (definitions.find(name).isEmpty()) {
                caller.require(Role.ANALYST, "remove " + plural());
            }
            requireRight(caller, name);
            definitions.remove(name);
            audit.record(caller, "removed", new Ref(name(), name), "");
        });
    }

    public void remove(Caller caller, String name, Precondition precondition) {
        engine.workspace().catalog().change(handle -> {
            requireRight(caller, name);
            requirePrecondition(precondition, name);
            remove(caller, name);
        });
    }

    /** Whether this is a modeler's to change: a file of their own, or a segment of one. */
    boolean isOpenToModeler(Caller modeler, String name) {
        return false;
    }

    void requireRight(Caller caller, String name) {
        if (caller.role() != Role.MODELER || !isOpenToModeler(caller, name)) {
            caller.require(Role.ANALYST, "change " + plural());
        }
        if (definitions
                .find(name)
                .filter(entry -> entry.definedBy().equals(Role.ADMIN.toString()))
                .isPresent()) {
            caller.require(Role.ADMIN, "change " + name() + " " + name + ", which an admin defined");
        }
    }

    /** To start a message. */
    String title(String name) {
        return CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, name()) + " " + Names.shorten(name);
    }
}
