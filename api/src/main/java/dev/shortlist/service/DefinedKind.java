package dev.shortlist.service;

import com.google.common.base.CaseFormat;
import com.google.common.base.Strings;
import dev.shortlist.Names;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Permission;
import dev.shortlist.access.Protection;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.SecretUrls;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A kind whose things are documents that analysts may change, unless an admin defined them. */
public abstract class DefinedKind<T> implements Kind<Definitions.Entry<T>> {
    /**
     * A definition as a user sent it.
     *
     * @param version the one that they read, if the document says; it is the precondition where there is no other
     */
    public record Submitted<T>(T definition, @Nullable String version) {}

    final ScoringEngine engine;
    final Definitions<T> definitions;
    final AuditLog audit;

    DefinedKind(ScoringEngine engine, Definitions<T> definitions, AuditLog audit) {
        this.engine = engine;
        this.definitions = definitions;
        this.audit = audit;
    }

    /** @param request read only once the caller is known to have the right */
    public Definitions.Change put(
            Caller caller, String name, Supplier<Submitted<T>> request, Precondition precondition) {
        permission(caller, name).require();
        Submitted<T> submitted = request.get();
        boolean versioned = precondition instanceof Precondition.None && submitted.version != null;
        return store(
                caller,
                name,
                submitted.definition,
                versioned ? new Precondition.Version(List.of(submitted.version)) : precondition);
    }

    void requirePrecondition(Precondition precondition, String name) {
        precondition.check(
                title(name),
                definitions.find(name).map(Definitions.Entry::version).orElse(null));
    }

    Definitions.Change store(Caller caller, String name, T sent, Precondition precondition) {
        return engine.catalog().write(handle -> {
            permission(caller, name).require();
            requirePrecondition(precondition, name);
            String storedUrl = definitions
                    .find(name)
                    .map(entry -> secretUrlOf(entry.definition()))
                    .orElse(null);
            T definition = withSecretUrl(sent, url -> SecretUrls.restored(url, storedUrl));
            Definitions.Change change =
                    definitions.put(name, definition, definer(caller, name, definition, precondition));
            if (change != Definitions.Change.UNCHANGED) {
                audit.record(
                        caller,
                        change.toString(),
                        new Ref(name(), name),
                        Json.write(withSecretUrl(definition, SecretUrls::shown)));
            }
            return change;
        });
    }

    /** An admin who edits a version that they have read leaves it its definer's. One who defines it afresh takes it over. */
    private String definer(Caller caller, String name, T definition, Precondition precondition) {
        return caller.isAdmin() && precondition instanceof Precondition.Version && !needsAdmin(definition)
                ? definitions.entry(name).definedBy()
                : caller.role().toString();
    }

    /** The URL of its database or webhook, if it has one. */
    @Nullable
    String secretUrlOf(T definition) {
        return null;
    }

    /** The definition with a change to that URL. */
    T withSecretUrl(T definition, UnaryOperator<String> change) {
        return definition;
    }

    /** Whether it holds or hides what only an admin may see. */
    boolean needsAdmin(T definition) {
        return false;
    }

    @Override
    public List<Definitions.Entry<T>> list(Caller caller, Page page) {
        return page.of(definitions.names()).stream()
                .map(name -> show(caller, name))
                .toList();
    }

    @Override
    public Definitions.Entry<T> show(Caller caller, String name) {
        Definitions.Entry<T> entry = definitions.entry(name);
        return entry.with(withSecretUrl(entry.definition(), SecretUrls::shown));
    }

    @Override
    public void remove(Caller caller, String name) {
        engine.catalog().change(handle -> {
            if (definitions.find(name).isEmpty()) {
                // A modeler may add a definition under a free name, but has no right to remove under it.
                caller.may()
                        .changeDefinition(new Ref(name(), name), false, false, Optional::empty)
                        .require();
            }
            permission(caller, name).require();
            definitions.remove(name);
            audit.record(caller, "removed", new Ref(name(), name), "");
        });
    }

    public void remove(Caller caller, String name, Precondition precondition) {
        engine.catalog().change(handle -> {
            permission(caller, name).require();
            requirePrecondition(precondition, name);
            remove(caller, name);
        });
    }

    /** Whether this is a modeler's to change: a file of their own, or a segment of one. */
    boolean isOpenToModeler(Caller modeler, String name) {
        return false;
    }

    /** Why only an admin may change or add the definition of this name, besides having defined it. */
    Optional<Protection> protectionOf(String name) {
        return Optional.empty();
    }

    /** Whether the caller may change or add the definition of this name. */
    public Permission permission(Caller caller, String name) {
        boolean definedByAdmin = definitions
                .find(name)
                .filter(Definitions.Entry::isDefinedByAdmin)
                .isPresent();
        return caller.may()
                .changeDefinition(
                        new Ref(name(), name), isOpenToModeler(caller, name), definedByAdmin, () -> protectionOf(name));
    }

    /** Why the caller may not change or add the definition of this name; empty text if they may. */
    public String refusal(Caller caller, String name) {
        return Strings.nullToEmpty(permission(caller, name).refusal());
    }

    /** To start a message. */
    public String title(String name) {
        return CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, name()) + " " + Names.shorten(name);
    }

    public List<String> names() {
        return definitions.names();
    }
}
