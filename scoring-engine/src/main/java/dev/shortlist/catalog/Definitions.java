package dev.shortlist.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The named documents of one kind, such as the segments.
 *
 * @param needs returns the objects that a definition refers to, and throws if any of them does not exist
 */
public record Definitions<T>(Catalog catalog, String kind, Class<T> type, BiFunction<String, T, List<Ref>> needs) {

    /** Whether storing a definition created it, changed it or left it unchanged. */
    public enum Change {
        CREATED,
        CHANGED,
        UNCHANGED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A definition as it is stored.
     *
     * @param definedBy the role that owns the definition
     * @param version a digest that changes whenever the definition changes
     */
    public record Entry<T>(String name, @JsonUnwrapped T definition, String definedBy, String version) {
        /** Returns a copy of this entry with a redacted definition, for display. */
        public Entry<T> with(T shown) {
            return new Entry<>(name, shown, definedBy, version);
        }

        public boolean isDefinedByAdmin() {
            return definedBy.equals("admin");
        }
    }

    public Change put(String name, T definition, String role) {
        Ref ref = new Ref(kind, name).checked();
        return catalog.write(handle -> {
            Pins.set(handle, ref, needs.apply(name, definition));
            Optional<Entry<T>> old = find(name);
            if (old.isPresent() && Json.write(old.get().definition).equals(Json.write(definition))) {
                return Change.UNCHANGED;
            }
            handle.execute("delete from definitions where kind = ? and name = ?", kind, name);
            handle.execute(
                    "insert into definitions (kind, name, document, defined_by) values (?, ?, ?, ?)",
                    kind,
                    name,
                    Json.write(definition),
                    role);
            return old.isPresent() ? Change.CHANGED : Change.CREATED;
        });
    }

    public Optional<Entry<T>> find(String name) {
        return select("and name = ?", kind, name).stream().findFirst();
    }

    public Optional<T> findDefinition(String name) {
        return find(name).map(Entry::definition);
    }

    public Entry<T> entry(String name) {
        return find(name).orElseThrow(() -> new Ref(kind, name).notFound(names()));
    }

    public T get(String name) {
        return entry(name).definition;
    }

    public List<Entry<T>> list() {
        return select("order by name", kind);
    }

    public List<String> names() {
        return list().stream().map(Entry::name).toList();
    }

    public void remove(String name) {
        catalog.change(handle -> {
            Pins.release(handle, new Ref(kind, entry(name).name));
            handle.execute("delete from definitions where kind = ? and name = ?", kind, name);
        });
    }

    private List<Entry<T>> select(String clause, Object... arguments) {
        return catalog.read(handle -> handle.select("select * from definitions where kind = ? " + clause, arguments)
                .map((row, context) -> {
                    T definition = Json.read(row.getString("document"), type);
                    return new Entry<>(
                            row.getString("name"), definition, row.getString("defined_by"), Json.digest(definition));
                })
                .list());
    }
}
