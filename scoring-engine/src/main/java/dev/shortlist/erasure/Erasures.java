package dev.shortlist.erasure;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The erasures in the catalog.
 *
 * <p>An erasure first writes copies of the published files without its customers. One transaction then adds it here and
 * points the catalog at the copies, so from that moment nothing published has them. Work that began before must not
 * store what it read: a run takes them out as it publishes, and the {@code Committer} starts all other work again.
 */
public final class Erasures {
    public static final String DIRECTORY = "erasures";

    /** How far an erasure has got since its commit. */
    public enum Status {
        /** The old files are being deleted; or its process was killed. */
        REMOVING,
        /** All is done that can be for now. */
        WAITING,
        DONE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param receipt as JSON */
    public record Entry(long id, String entity, String file, Status status, Instant erasedAt, String receipt) {}

    /** Who is erased of one entity, up to the erasure of this number. */
    public record State(long version, ErasedKeys keys) {
        public static final State NONE = new State(0, ErasedKeys.NONE);
    }

    /** Tells whether files may have changed under some work. */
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

    /** In the transaction that points the catalog at the copies. */
    public Entry add(String entity, String file, Object receipt) {
        return catalog.write(handle -> {
            folder.write(markerOf(file), out -> {});
            return get(handle.select(
                            "insert into erasures (entity, file, status, erased_at, document) values (?, ?, ?, ?, ?) returning id",
                            entity,
                            file,
                            Status.REMOVING.toString(),
                            catalog.now().toEpochMilli(),
                            Json.write(receipt))
                    .mapTo(Long.class)
                    .one());
        });
    }

    public void update(long id, Status status, Object receipt) {
        catalog.change(handle -> handle.execute(
                "update erasures set status = ?, document = ? where id = ?",
                status.toString(),
                Json.write(receipt),
                id));
    }

    /** When it was committed, by the clock that dates the workspace's files. Whatever wrote an older file began before it. */
    public long committedAt(Entry erasure) {
        return folder.modified(markerOf(erasure.file));
    }

    static String markerOf(String file) {
        return file.replace(HashFile.EXTENSION, ".committed");
    }

    public long version(String entity) {
        return catalog.read(
                handle -> handle.select("select coalesce(max(id), 0) from erasures where entity = ?", entity)
                        .mapTo(Long.class)
                        .one());
    }

    public State of(String entity) {
        State known = loaded.getOrDefault(entity, State.NONE);
        List<Entry> newer = select("entity = ? and id > ? order by id", entity, known.version);
        if (newer.isEmpty()) {
            return known;
        }
        State now = new State(
                newer.get(newer.size() - 1).id,
                ErasedKeys.union(Stream.concat(
                                Stream.of(known.keys),
                                newer.stream()
                                        .map(erasure -> HashFile.read(folder, erasure.file)
                                                .keys()))
                        .toList()));
        loaded.put(entity, now);
        return now;
    }

    public Entry get(long id) {
        return select("id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound(
                        "There is no such erasure. List the erasures to see their numbers."));
    }

    /** The newest first. */
    public List<Entry> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    public List<Entry> unfinished() {
        return select("status <> 'done' order by id");
    }

    public Stamp stamp() {
        return catalog.read(handle -> handle.select(
                        "select coalesce(max(id), 0), count(case when status = 'removing' then 1 end) from erasures")
                .map((row, context) -> new Stamp(row.getLong(1), row.getLong(2)))
                .one());
    }

    private List<Entry> select(String condition, Object... arguments) {
        return catalog.read(handle -> handle.select("select * from erasures where " + condition, arguments)
                .map((row, context) -> new Entry(
                        row.getLong("id"),
                        row.getString("entity"),
                        row.getString("file"),
                        Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
                        Instant.ofEpochMilli(row.getLong("erased_at")),
                        row.getString("document")))
                .list());
    }
}
