package dev.shortlist.service;

import dev.shortlist.access.Caller;
import java.util.List;

/**
 * A kind of thing in a workspace, as every way in lists, shows and removes it. Roles are enforced here, not there.
 *
 * @param <V> what a caller is shown of one
 */
public interface Kind<V> {
    /** In the singular. */
    String name();

    List<V> list(Caller caller, Page page);

    V show(Caller caller, String name);

    void remove(Caller caller, String name);

    default String plural() {
        return name() + "s";
    }
}
