package dev.shortlist.service;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.primitives.Longs;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.erasure.HashFile;
import dev.shortlist.erasure.KeySpelling;
import dev.shortlist.key.Keys;
import dev.shortlist.privacy.Eraser;
import dev.shortlist.privacy.ErasureCleanup;
import dev.shortlist.privacy.ErasureReceipt;
import dev.shortlist.source.KeyFile;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.InputStream;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Erases customers for good, and keeps the receipts. */
public record ErasureService(ScoringEngine engine, Eraser eraser, ErasureCleanup cleanup, EntityChoice entities)
        implements Kind<ErasureService.View> {
    public static final int MAX_KEYS = 1_000_000;

    /** An erasure with its receipt. */
    public record View(
            long erasure,
            String entity,
            Erasures.Status status,
            Instant erasedAt,
            @JsonUnwrapped ErasureReceipt receipt) {
        static View of(Erasures.Entry entry) {
            return new View(entry.id(), entry.entity(), entry.status(), entry.erasedAt(), ErasureReceipt.of(entry));
        }
    }

    /**
     * @param entity what the keys identify; null means "customer", or the workspace's only entity
     * @param confirmed whether to accept a key that looks like a different spelling of an existing customer's key
     */
    public record Request(List<String> keys, @Nullable String entity, boolean confirmed) {}

    /**
     * Stores the hashes of the keys in a file and returns its path, so that no queued job holds the keys themselves.
     *
     * @param request supplies the keys; called only after the permission check
     */
    public String prepare(Caller caller, Supplier<Request> request) {
        caller.may().erase().require();
        Request checked = checked(request.get());
        return engine.erasures().prepare(requireNonNull(checked.entity), checked.keys);
    }

    /** Makes the checks of an erasure and looks for its keys, but changes nothing. */
    public Eraser.DryRun dryRun(Caller caller, Request request) {
        caller.may().erase().require();
        Request checked = checked(request);
        return eraser.dryRun(requireNonNull(checked.entity), checked.keys);
    }

    /** Validates the request, and returns it with its entity resolved and its keys trimmed. */
    private Request checked(Request asked) {
        List<String> keys = asked.keys.stream()
                .map(Keys::text)
                .filter(key -> !key.isEmpty())
                .toList();
        if (keys.isEmpty()) {
            throw ShortlistException.invalid("There is no key to erase. Give at least one.");
        }
        if (keys.size() > MAX_KEYS) {
            throw ShortlistException.tooLarge(formatted("One erasure takes up to %,d keys. Split the file.", MAX_KEYS));
        }
        String entity = entities.resolve(asked.entity);
        if (!asked.confirmed) {
            engine.committer().read(attempt -> {
                ErasedKeys before = engine.erasures().of(entity).keys();
                new KeySpelling(engine.spark(), engine.folder(), newestScores(entity))
                        .check(keys.stream()
                                .filter(key -> !before.contains(key))
                                .toList());
                return true;
            });
        }
        return new Request(keys, entity, asked.confirmed);
    }

    /** Returns the scores of the newest ranked run of each segment of the entity. */
    private List<StoredRows> newestScores(String entity) {
        Map<Optional<String>, StoredRows> bySegment = new LinkedHashMap<>();
        engine.runs().ofEntity(entity).stream()
                .filter(run -> run.ranking() != null)
                .forEach(run -> bySegment.putIfAbsent(
                        Optional.ofNullable(run.spec().segmentName()),
                        run.ranked().scores()));
        return List.copyOf(bySegment.values());
    }

    /** Reads the keys in a file. Stops after {@code MAX_KEYS + 1} keys, so that the caller can tell that the file is over the limit. */
    public List<String> keysIn(SourceDefinition file, @Nullable String entity) {
        List<String> names = Stream.concat(
                        engine.sources().keyNames(entities.resolve(entity)).stream(), Stream.of("key"))
                .distinct()
                .toList();
        return new KeyFile(engine.sources(), file, names).first(MAX_KEYS + 1);
    }

    /** Reads the keys in an uploaded file, and then deletes the file. */
    public List<String> keysIn(
            Function<String, SourceDefinition> definition, InputStream csv, @Nullable String entity) {
        String name = Uploads.newFile();
        SourceDefinition file = definition.apply(name);
        try {
            engine.sources().uploads().write(file, csv);
            return keysIn(file, entity);
        } finally {
            engine.folder().delete(name);
        }
    }

    /** Checks the caller's permission, and returns a task that erases the keys and also finishes any earlier incomplete erasure. */
    public Supplier<View> erase(Caller caller, String file) {
        caller.may().erase().require();
        return () -> {
            long id = eraser.commit(caller, file).id();
            engine.erasures().unfinished().stream()
                    .filter(erasure -> erasure.id() <= id)
                    .forEach(cleanup::finish);
            return View.of(engine.erasures().get(id));
        };
    }

    /** Reapplies the erasures recorded in a folder, as after restoring a backup. Makes one erasure for each entity. */
    public List<View> replay(Caller caller, Folder folder) {
        caller.may().erase().require();
        List<HashFile> all = HashFile.readAll(folder);
        if (all.isEmpty()) {
            throw ShortlistException.invalid("The folder " + folder + " has no erasure. Name the folder "
                    + Erasures.DIRECTORY + " of the workspace as it was before the restore.");
        }
        return all.stream()
                .map(hashes -> erase(caller, engine.erasures().prepare(hashes)).get())
                .toList();
    }

    @Override
    public String name() {
        return "erasure";
    }

    @Override
    public List<View> list(Caller caller, Page page) {
        caller.may().erase().require();
        return engine.erasures().list(page.limit(), page.offset()).stream()
                .map(View::of)
                .toList();
    }

    @Override
    public View show(Caller caller, String id) {
        caller.may().erase().require();
        return View.of(engine.erasures().get(requireNonNullElse(Longs.tryParse(id), 0L)));
    }

    @Override
    public void remove(Caller caller, String id) {
        throw ShortlistException.invalid("An erasure is permanent, and cannot be removed.");
    }
}
