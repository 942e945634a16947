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

/** The base service for definitions, such as sources and campaigns. Analysts may change a definition unless an admin defined it. */
public abstract class DefinedKind<T> implements Kind<Definitions.Entry<T>> {
    /**
     * A definition as a user sent it.
     *
     * @param version the version that the user read, if given; used as the precondition when the request has no other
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

    /** @param request supplies the definition; called only after the permission check */
    public Definitions.Change put(
            Caller caller, String name, Supplier<Submitted<T>> request, Precondition precondition) {
        permission(caller, name).require();
        Submitted<T> submitted = request.get();
        if (precondition instanceof Precondition.None && submitted.version != null) {
            return store(caller, name, submitted.definition, new Precondition.Version(List.of(submitted.version)));
        }
        return store(caller, name, submitted.definition, precondition);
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
            String storedUrl =
                    definitions.findDefinition(name).map(this::secretUrlOf).orElse(null);
            T definition = withSecretUrl(sent, url -> SecretUrls.restored(url, storedUrl));
            Definitions.Change change =
                    definitions.put(name, definition, definer(caller, name, definition, precondition));
            if (change != Definitions.Change.UNCHANGED) {
                String shown = Json.write(withSecretUrl(definition, SecretUrls::shown));
                audit.record(caller, change.toString(), new Ref(name(), name), shown);
            }
            return change;
        });
    }

    /**
     * Returns the role to record as the definition's owner. When an admin edits a specific version, the owner stays the
     * same unless the definition has admin-only parts. Any other write makes the caller's role the owner.
     */
    private String definer(Caller caller, String name, T definition, Precondition precondition) {
        return caller.isAdmin() && precondition instanceof Precondition.Version && !needsAdmin(definition)
                ? definitions.entry(name).definedBy()
                : caller.roles().highest().toString();
    }

    /** Returns the definition's JDBC or webhook URL, which may contain a secret, or null if it has none. */
    @Nullable
    String secretUrlOf(T definition) {
        return null;
    }

    /** Returns the definition with {@code change} applied to its JDBC or webhook URL. */
    T withSecretUrl(T definition, UnaryOperator<String> change) {
        return definition;
    }

    /** Returns true if the definition has admin-only parts, such as a server path, a webhook or hidden columns. */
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
                // A modeler may create a definition under an unused name, but that gives no permission to remove one.
                caller.may()
                        .changeDefinition(new Ref(name(), name), false, false, Optional::empty)
                        .require();
            }
            permission(caller, name).require();
            definitions.remove(name);
            engine.runs().prepareRemovalOf(new Ref(name(), name));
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

    /** Returns true if a modeler may change this definition: their own upload, or a segment of that upload. */
    boolean isOpenToModeler(Caller modeler, String name) {
        return false;
    }

    /** Returns why only an admin may change or add the named definition, such as a consent rule reading it. Ownership is checked separately. */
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

    /** Returns the kind and name for the start of a message, as in "Segment women-30-40". */
    public String title(String name) {
        return CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, name()) + " " + Names.shorten(name);
    }

    public List<String> names() {
        return definitions.names();
    }
}
