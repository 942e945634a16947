package dev.shortlist.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.Caller;
import java.util.List;

/** A kind of thing in a workspace, as every way in lists, shows and removes it. Roles are enforced here, not there. */
public interface Kind {
    /** In the singular. */
    String name();

    /** The JSON paths that say most about one, for a table. */
    List<String> columns();

    List<ObjectNode> list(Caller caller, Page page);

    ObjectNode show(Caller caller, String name);

    void remove(Caller caller, String name);

    default String plural() {
        return name() + "s";
    }
}
