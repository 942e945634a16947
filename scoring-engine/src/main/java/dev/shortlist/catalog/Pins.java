package dev.shortlist.catalog;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Records which objects depend on which, such as a segment on its source. Code that removes an object checks here first. */
public final class Pins {
    private Pins() {}

    /** Records that {@code holder} depends on exactly these targets, replacing its earlier dependencies. */
    public static void set(Handle handle, Ref holder, Collection<Ref> targets) {
        handle.execute("delete from pins where holder = ?", holder.toString());
        targets.stream()
                .distinct()
                .forEach(target -> handle.execute(
                        "insert into pins (holder, target) values (?, ?)", holder.toString(), target.toString()));
    }

    public static List<Ref> holders(Handle handle, Ref target) {
        return handle.select("select holder from pins where target = ? order by holder", target.toString())
                .mapTo(String.class)
                .map(Ref::parse)
                .list();
    }

    /** The dependency graph of the workspace: for each object, the objects that it depends on. Each {@link Ref#folded} is a node. */
    public static SetMultimap<Ref, Ref> graph(Handle handle) {
        SetMultimap<Ref, Ref> graph = HashMultimap.create();
        handle.select("select holder, target from pins")
                .map((row, context) -> Map.entry(Ref.parse(row.getString(1)), Ref.parse(row.getString(2))))
                .forEach(pin -> graph.put(pin.getKey().folded(), pin.getValue().folded()));
        return graph;
    }

    /** Deletes the dependency records of an object that is being removed. Throws if another object still depends on it. */
    public static void release(Handle handle, Ref removed) {
        List<String> holders =
                holders(handle, removed).stream().map(Ref::toString).toList();
        if (!holders.isEmpty()) {
            throw ShortlistException.conflict("Cannot remove " + removed + ": it is in use by " + Names.list(holders)
                    + ". Remove or change what uses it first.");
        }
        set(handle, removed, List.of());
    }
}
