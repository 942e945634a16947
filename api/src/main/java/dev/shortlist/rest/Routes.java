package dev.shortlist.rest;

import dev.shortlist.http.Call;
import dev.shortlist.service.DefinedKind;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Page;
import dev.shortlist.workspace.Definitions;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import java.io.IOException;

/** Where routes are registered. A route that names no query refuses one, so that no misspelt option is ignored. */
record Routes(RoutesConfig config) {
    /** What answers a request. */
    interface Action {
        void answer(Call call) throws IOException;
    }

    void add(HandlerType method, String path, Action action) {
        addWithQuery(method, path, call -> {
            if (call.context().queryString() != null) {
                call.query(fields -> true);
            }
            action.answer(call);
        });
    }

    void addWithQuery(HandlerType method, String path, Action action) {
        config.addHttpHandler(method, path, context -> action.answer(new Call(context)));
    }

    /** Those of {@link #addKind}, and one that defines a thing from JSON. */
    void addDefinedKind(DefinedKind<?> kind) {
        addKind(kind, "name");
        add(
                HandlerType.PUT,
                "/api/" + kind.plural() + "/{name}",
                call -> stored(call, kind, kind.put(call.caller(), call.path("name"), call::json)));
    }

    static void stored(Call call, Kind kind, Definitions.Change change) {
        call.reply(change == Definitions.Change.CREATED ? 201 : 200, kind.show(call.caller(), call.path("name")));
    }

    /** The routes that list, show and remove the things of a kind. */
    void addKind(Kind kind, String parameter) {
        String one = "/api/" + kind.plural() + "/{" + parameter + "}";
        addWithQuery(
                HandlerType.GET,
                "/api/" + kind.plural(),
                call -> call.reply(200, kind.list(call.caller(), call.query(Page::read))));
        add(HandlerType.GET, one, call -> call.reply(200, kind.show(call.caller(), call.path(parameter))));
        add(HandlerType.DELETE, one, call -> {
            kind.remove(call.caller(), call.path(parameter));
            call.context().status(204);
        });
    }
}
