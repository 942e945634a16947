package dev.shortlist.service;

import dev.shortlist.access.Caller;
import java.util.List;

/**
 * A kind of workspace item, such as runs or models, that can be listed, shown and removed. Implementations enforce
 * roles, so the command line, REST and the console do not have to.
 *
 * @param <V> the view of one item that a caller is shown
 */
public interface Kind<V> {
    /** Returns the kind's singular name, such as "run". */
    String name();

    List<V> list(Caller caller, Page page);

    V show(Caller caller, String name);

    void remove(Caller caller, String name);

    default String plural() {
        return name() + "s";
    }
}
