package dev.shortlist.service;

import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.privacy.UploadedFiles;
import dev.shortlist.segment.SourcePreview;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sources: an admin points at the warehouse, and anyone may upload a file. */
public final class SourceService extends DefinedKind<SourceDefinition> {
    private final ProtectedFeeds feeds;
    private final CustomerAccess access;

    SourceService(ScoringEngine engine, ProtectedFeeds feeds, AuditLog audit) {
        super(engine, engine.sources().definitions(), audit);
        this.feeds = feeds;
        access = new CustomerAccess(engine);
    }

    @Override
    void requireRight(Caller caller, String name) {
        super.requireRight(caller, name);
        feeds.requireRightToSource(caller, name);
        if (!caller.isAdmin()
                && definitions.find(name).isEmpty()
                && engine.sources().isNamedInSql(name)) {
            caller.require(Role.ADMIN, "add a source named " + name + ", which a source's SQL would then read");
        }
    }

    @Override
    boolean isOpenToModeler(Caller modeler, String name) {
        return definitions.find(name).isEmpty() || access.isOwn(modeler, name);
    }

    @Override
    public String name() {
        return "source";
    }

    @Override
    public Definitions.Change put(
            Caller caller, String name, Supplier<Submitted<SourceDefinition>> document, Precondition precondition) {
        caller.require(
                Role.ADMIN,
                "name a server path, a database or SQL (to upload a file, send it with Content-Type: text/csv)");
        return super.put(caller, name, document, precondition);
    }

    /**
     * Makes a source of a CSV file, if its start can be read with its settings. The rows of erased customers are not kept.
     *
     * @param definition gives the source for the name under which the file is stored
     */
    public Definitions.Change upload(
            Caller caller,
            String name,
            Function<String, SourceDefinition> definition,
            Supplier<InputStream> csv,
            Precondition precondition) {
        requireRight(caller, name);
        requirePrecondition(precondition, name);
        new Ref(name(), name).checked();
        String file = Uploads.newFile();
        SourceDefinition source = definition.apply(file);
        try {
            engine.sources().uploads().store(source, csv.get(), name, caller.name());
            engine.sources().open(new Source(name, source, List.of())).close();
            return engine.erasures().guarded(noneErased -> {
                ErasedKeys erased = engine.erasures().of(source.entity()).keys();
                if (!erased.isEmpty()) {
                    new UploadedFiles(engine, source.entity()).erase(file, source, erased);
                }
                return engine.catalog().write(handle -> {
                    noneErased.run();
                    if (!engine.folder().exists(file)) {
                        throw new ShortlistException(
                                ShortlistException.Code.BUSY,
                                "An erasure took the file while it was sent. Send it again.");
                    }
                    return store(caller, name, source, precondition);
                });
            });
        } catch (ShortlistException e) {
            throw e.disclosingValues();
        } finally {
            engine.sources().uploads().deleteIfUnused(file);
        }
    }

    /** A file that is replaced stays until {@code prune}, since a backup that is under way may refer to it. */
    @Override
    Definitions.Change store(Caller caller, String name, SourceDefinition definition, Precondition precondition) {
        return engine.catalog().write(handle -> {
            if (definitions.find(name).isEmpty()) {
                definitions.names().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .ifPresent(taken -> {
                            throw ShortlistException.conflict(
                                            "SQL could not tell it from source " + taken + ". Choose another.")
                                    .at(FieldPath.DOCUMENT.at("name"), title(name) + ": name: ");
                        });
            }
            return super.store(caller, name, definition, precondition);
        });
    }

    /** The columns that may be used, and for those who may see customers, the first rows. */
    public SourcePreview.Sample sample(Caller caller, String name) {
        SourcePreview preview = new SourcePreview(engine.sources());
        if (!caller.seesCustomerData() && !access.isOwn(caller, name)) {
            return preview.columns(name);
        }
        SourcePreview.Sample sample = engine.erasures().reading(() -> preview.sample(name));
        audit.record(caller, "downloaded", Ref.source(name), "its first rows");
        return sample;
    }

    /** Checks the right, and returns the work of counting the rows that pass a filter. */
    public Supplier<SourcePreview.Count> count(Caller caller, String name, @Nullable String where) {
        if (!access.isOwn(caller, name)) {
            caller.require(Role.ANALYST, "count customers by a filter");
        }

        return () -> new SourcePreview(engine.sources()).count(name, where);
    }

    public boolean mayChange(Caller caller, String name) {
        return caller.has(Role.ANALYST) || access.isOwn(caller, name);
    }

    /** Where the warehouse is, is an admin's business. */
    @Override
    public Definitions.Entry<SourceDefinition> show(Caller caller, String name) {
        Definitions.Entry<SourceDefinition> entry = super.show(caller, name);
        return caller.isAdmin()
                ? entry
                : new Definitions.Entry<>(
                        entry.name(), entry.definition().withoutOrigin(), entry.definedBy(), entry.version());
    }

    @Override
    public void remove(Caller caller, String name) {
        Optional<String> upload = uploadOf(name);
        super.remove(caller, name);
        new FeedSizes(engine).forget(Ref.source(name));
        engine.catalog().afterCommit(() -> {
            upload.ifPresent(engine.sources().uploads()::deleteIfUnused);
            engine.sources().uploads().deleteAllOf(name);
        });
    }

    private Optional<String> uploadOf(String name) {
        return definitions.find(name).map(entry -> entry.definition().upload());
    }
}
