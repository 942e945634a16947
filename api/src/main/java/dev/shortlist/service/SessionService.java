package dev.shortlist.service;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Sessions;
import dev.shortlist.catalog.Ref;
import java.util.List;

/** Lets an admin see the console's open sessions, and end one. */
public record SessionService(Sessions sessions, AuditLog audit) implements Kind<Sessions.Entry> {
    @Override
    public String name() {
        return "session";
    }

    @Override
    public List<Sessions.Entry> list(Caller caller, Page page) {
        caller.may().manageAccess().require();
        return page.of(sessions.list());
    }

    @Override
    public Sessions.Entry show(Caller caller, String id) {
        return list(caller, Page.ALL).stream()
                .filter(session -> id.equals(Long.toString(session.session())))
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound(
                        "There is no open session " + Names.quote(id) + ". List the sessions to see their numbers."));
    }

    @Override
    public void remove(Caller caller, String id) {
        sessions.catalog().change(handle -> {
            Sessions.Entry session = show(caller, id);
            sessions.end(session.session());
            audit.record(caller, "ended", new Ref(name(), id), "of " + session.actor());
        });
    }
}
