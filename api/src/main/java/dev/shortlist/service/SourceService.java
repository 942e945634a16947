package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Protection;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.ErasedRows;
import dev.shortlist.privacy.UploadedFiles;
import dev.shortlist.segment.SourcePreview;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Table;
import dev.shortlist.source.UploadCheck;
import dev.shortlist.source.Uploads;
import dev.shortlist.spark.Spark;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sources: an admin points at the warehouse, and anyone may upload a file. */
public final class SourceService extends DefinedKind<SourceDefinition> {
    /** The optional checks on an uploaded file. Every upload must also be readable to its end. */
    public enum Guard {
        /** The file must have one row for each key, so that it can be scored. */
        SCORABLE,
        /** The file must keep every column of the previous upload that a segment, campaign or setting uses. */
        KEEPS_USED_COLUMNS
    }

    /** @param definition maps the file's stored name to the source's definition */
    public record Upload(
            String name, Function<String, SourceDefinition> definition, Precondition precondition, Set<Guard> guards) {}

    /**
     * @param dropped the columns that the previous upload had and this file lacks
     * @param erased the number of rows that were removed because they belong to erased customers
     */
    public record Uploaded(Definitions.Change change, UploadCheck found, List<String> dropped, long erased) {}

    private final ProtectedFeeds feeds;
    private final CustomerAccess access;
    private final ColumnUsers columns;

    SourceService(ScoringEngine engine, ProtectedFeeds feeds, AuditLog audit) {
        super(engine, engine.sources().definitions(), audit);
        this.feeds = feeds;
        columns = new ColumnUsers(engine, feeds.campaigns());
        access = new CustomerAccess(engine);
    }

    @Override
    Optional<Protection> protectionOf(String name) {
        return feeds.of(Ref.source(name));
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
        caller.may().accessWarehouse().require();
        return super.put(caller, name, document, precondition);
    }

    /** Makes a source of a CSV file, if it can be read with its settings. The rows of erased customers are not kept. */
    public Uploaded upload(Caller caller, Upload upload, Supplier<InputStream> csv) {
        Uploads uploads = engine.sources().uploads();
        return define(
                caller,
                upload,
                source -> uploads.store(
                        source, csv.get(), upload.name, caller.actor().id()));
    }

    /** Changes the settings for reading an uploaded file. The file is copied, because earlier runs still read it with the old settings. */
    public Uploaded readAgain(Caller caller, Upload upload) {
        permission(caller, upload.name).require();
        String file = uploadOf(upload.name)
                .orElseThrow(() -> ShortlistException.invalid(title(upload.name) + " is not an uploaded file."));
        SourceDefinition before = definitions.get(upload.name);
        SourceDefinition after = upload.definition.apply(file);
        if (mayUncoverColumns(before, after)) {
            caller.may().uncoverColumns(access.isOwn(caller, before)).require();
        }
        Uploads uploads = engine.sources().uploads();
        Uploaded again = define(
                caller,
                upload,
                source ->
                        uploads.copy(before, source, upload.name, caller.actor().id()));
        if (!before.identifiesAlike(after)) {
            uploads.forgetEarlierSettings(upload.name, definitions.get(upload.name));
        }
        if (again.erased > 0) {
            // The earlier copies of the file still contain the erased customers' rows.
            uploads.deleteAllOf(upload.name);
        }
        return again;
    }

    /** Returns true if the new settings could expose a hidden column. Changing the key counts, because the key column is always visible. */
    private static boolean mayUncoverColumns(SourceDefinition before, SourceDefinition after) {
        return before.columns() != null
                && !(before.columns().equals(after.columns()) && Objects.equals(before.key(), after.key()));
    }

    private Uploaded define(Caller caller, Upload upload, Consumer<SourceDefinition> storeFile) {
        String name = upload.name;
        permission(caller, name).require();
        requirePrecondition(upload.precondition, name);
        new Ref(name(), name).checked();
        String file = Uploads.newFile();
        SourceDefinition source = upload.definition.apply(file);
        try {
            storeFile.accept(source);
            UploadCheck found = check(Source.of(name, source), upload.guards);
            List<String> dropped = uploadOf(name).isEmpty() ? List.of() : columns.dropped(name, found.columns());
            if (upload.guards.contains(Guard.KEEPS_USED_COLUMNS)) {
                columns.requireUnused(name, dropped);
            }
            AtomicLong erased = new AtomicLong();
            Definitions.Change change = storeWithoutErased(caller, upload, source, erased);
            return new Uploaded(change, found, dropped, erased.get());
        } catch (ShortlistException e) {
            throw e.disclosingValues();
        } finally {
            engine.sources().uploads().deleteIfUnused(file);
        }
    }

    private UploadCheck check(Source source, Set<Guard> guards) {
        try (Table table = engine.sources().openWhole(source)) {
            UploadCheck found = UploadCheck.of(table);
            if (guards.contains(Guard.SCORABLE)) {
                found.requireOneRowForEachKey(table);
            }
            return found;
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** @param removed accumulates the number of erased customers' rows removed, across all attempts */
    private Definitions.Change storeWithoutErased(
            Caller caller, Upload upload, SourceDefinition source, AtomicLong removed) {
        String file = requireNonNull(source.upload());
        return engine.committer().run(attempt -> {
            ErasedKeys erased = engine.erasures().of(source.entity()).keys();
            if (!erased.isEmpty()) {
                removed.addAndGet(new UploadedFiles(engine, source.entity()).erase(file, source, upload.name, erased));
            }
            return attempt.commit(() -> {
                if (!engine.folder().exists(file)) {
                    throw ShortlistException.busy("An erasure deleted the file mid-upload. Upload it again.");
                }
                return store(caller, upload.name, source, upload.precondition);
            });
        });
    }

    @Override
    @Nullable
    String secretUrlOf(SourceDefinition source) {
        return source.jdbcUrl();
    }

    @Override
    SourceDefinition withSecretUrl(SourceDefinition source, UnaryOperator<String> change) {
        return source.withJdbcUrl(change);
    }

    @Override
    boolean needsAdmin(SourceDefinition source) {
        return source.upload() == null || source.columns() != null;
    }

    /** Stores the source. A replaced upload stays until {@code prune}, because a backup in progress may refer to it. */
    @Override
    Definitions.Change store(Caller caller, String name, SourceDefinition definition, Precondition precondition) {
        return engine.catalog().write(handle -> {
            List<String> alike =
                    definitions.names().stream().filter(name::equalsIgnoreCase).toList();
            if (!alike.isEmpty() && !alike.contains(name)) {
                throw ShortlistException.conflict(
                                "SQL ignores case, and source " + alike.get(0) + " exists. Use another name.")
                        .at(FieldPath.DOCUMENT.at("name"), title(name) + ": name: ");
            }
            return super.store(caller, name, definition, precondition);
        });
    }

    /** The columns that may be used, and for those who may see customers, the first rows. */
    public SourcePreview.Sample sample(Caller caller, String name) {
        SourcePreview preview = new SourcePreview(engine.sources());
        if (!mayQuery(caller, name)) {
            return preview.columns(name);
        }
        SourcePreview.Sample sample = engine.committer().read(attempt -> preview.sample(name));
        audit.record(caller, AuditLog.DOWNLOADED, Ref.source(name), "its first rows");
        return sample;
    }

    /** Checks the caller's permission, and returns a task that counts the rows that match a filter. */
    public Supplier<SourcePreview.Count> count(Caller caller, String name, @Nullable String where) {
        caller.may().querySource(access.isOwn(caller, name)).require();

        return () -> new SourcePreview(engine.sources()).count(name, where);
    }

    /** Returns true if the caller may count the source's rows, define segments on it and sum its columns. */
    public boolean mayQuery(Caller caller, String name) {
        return caller.may().querySource(access.isOwn(caller, name)).isGranted();
    }

    /** Returns the source. Its path, database and SQL are hidden unless the caller is an admin. */
    @Override
    public Definitions.Entry<SourceDefinition> show(Caller caller, String name) {
        Definitions.Entry<SourceDefinition> entry = super.show(caller, name);
        return caller.may().accessWarehouse().isGranted()
                ? entry
                : entry.with(entry.definition().withoutOrigin());
    }

    @Override
    public void remove(Caller caller, String name) {
        Optional<String> upload = uploadOf(name);
        super.remove(caller, name);
        new FeedSizes(engine).forget(Ref.source(name));
        engine.catalog().afterCommit(() -> {
            upload.ifPresent(engine.sources().uploads()::deleteIfUnused);
            engine.sources().uploads().deleteAllOf(name);
            new ErasedRows(engine.folder(), name).delete();
        });
    }

    private Optional<String> uploadOf(String name) {
        return definitions.find(name).map(entry -> entry.definition().upload());
    }
}
