package dev.shortlist.erasure;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The erasures in the catalog.
 *
 * <p>An erasure first writes copies of the published files without the erased customers. One transaction then records
 * the erasure and points the catalog at the copies, so from that moment no published file holds those customers. Work
 * that began earlier must not store what it read: a run removes the erased customers as it publishes, and the
 * {@code Committer} restarts all other work.
 */
public final class Erasures {
    public static final String DIRECTORY = "erasures";

    /** How far an erasure has got since its commit. */
    public enum Status {
        /** The old files are being deleted, or the process that was deleting them was killed. */
        REMOVING,
        /** The erasure has done all that it can for now, and must be continued later. */
        WAITING,
        DONE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param receipt the erasure's receipt, as JSON */
    public record Entry(long id, String entity, String file, Status status, Instant erasedAt, String receipt) {}

    /** The erased keys of one entity, up to and including the erasure whose id is {@code version}. */
    public record State(long version, ErasedKeys keys) {
        public static final State NONE = new State(0, ErasedKeys.NONE);
    }

    /** The last erasure's id, and how many erasures are still deleting files. Work compares stamps to detect that files may have changed. */
    public record Stamp(long version, long removing) {}

    private final Catalog catalog;
    private final Folder folder;
    private final Map<String, State> loaded = new ConcurrentHashMap<>();

    public Erasures(Workspace workspace) {
        catalog = workspace.catalog();
        folder = workspace.folder();
    }

    /** Stores the hashes of some keys, for an erasure to come. Returns their file. */
    public String prepare(String entity, List<String> keys) {
        String salt = of(entity).keys.salt().orElseGet(() -> UUID.randomUUID().toString());
        return prepare(new HashFile(entity, ErasedKeys.of(salt, keys)));
    }

    public String prepare(HashFile hashes) {
        String file = DIRECTORY + "/" + UUID.randomUUID() + HashFile.EXTENSION;
        hashes.write(folder, file);
        return file;
    }

    /** Records an erasure. Call this in the transaction that points the catalog at the rewritten files. */
    public Entry add(String entity, String file, Object receipt) {
        return catalog.write(handle -> {
            folder.write(markerOf(file), out -> {});
            return get(catalog.insert(
                    "insert into erasures (entity, file, status, erased_at, document) values (?, ?, ?, ?, ?) returning id",
                    entity,
                    file,
                    Status.REMOVING.toString(),
                    catalog.now().toEpochMilli(),
                    Json.write(receipt)));
        });
    }

    public void update(long id, Status status, Object receipt) {
        catalog.execute(
                "update erasures set status = ?, document = ? where id = ?",
                status.toString(),
                Json.write(receipt),
                id);
    }

    /** Returns the erasure's commit time in epoch milliseconds, by the file system's clock. Work that wrote an older file began before the erasure. */
    public long committedAt(Entry erasure) {
        return folder.modified(markerOf(erasure.file));
    }

    static String markerOf(String file) {
        return file.replace(HashFile.EXTENSION, ".committed");
    }

    public long version(String entity) {
        return catalog.one(Long.class, "select coalesce(max(id), 0) from erasures where entity = ?", entity);
    }

    public State of(String entity) {
        State known = loaded.getOrDefault(entity, State.NONE);
        List<Entry> newer = select("entity = ? and id > ? order by id", entity, known.version);
        if (newer.isEmpty()) {
            return known;
        }
        List<ErasedKeys> all = new ArrayList<>(List.of(known.keys));
        newer.forEach(erasure -> all.add(HashFile.read(folder, erasure.file).keys()));
        State now = new State(newer.get(newer.size() - 1).id, ErasedKeys.union(all));
        loaded.put(entity, now);
        return now;
    }

    public Entry get(long id) {
        return select("id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound(
                        "There is no such erasure. List the erasures to see their numbers."));
    }

    /** Returns a page of erasures, newest first. */
    public List<Entry> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    public List<Entry> unfinished() {
        return select("status <> 'done' order by id");
    }

    public Stamp stamp() {
        return catalog.one(
                Stamp.class,
                "select coalesce(max(id), 0) as version, count(case when status = 'removing' then 1 end) as removing from erasures");
    }

    private List<Entry> select(String condition, Object... arguments) {
        return catalog.list(Entry.class, "select *, document as receipt from erasures where " + condition, arguments);
    }
}
