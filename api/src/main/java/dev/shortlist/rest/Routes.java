package dev.shortlist.rest;

import dev.shortlist.catalog.Definitions;
import dev.shortlist.http.Call;
import dev.shortlist.json.Fields;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.service.DefinedKind;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Page;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Registers REST routes. A route rejects a query or body that it does not read, so that no part of a request is silently ignored. */
record Routes(RoutesConfig config) {
    /** Handles one REST request. */
    interface Action {
        void answer(Call call) throws IOException;
    }

    /** What a route reads besides its path. */
    enum Reads {
        QUERY,
        BODY
    }

    /** Returns an action that answers with status 200 and a JSON document. */
    static Action ok(Function<Call, Object> document) {
        return call -> call.reply(200, document.apply(call));
    }

    void get(String path, Action action, Reads... reads) {
        add(HandlerType.GET, path, action, reads);
    }

    void post(String path, Action action, Reads... reads) {
        add(HandlerType.POST, path, action, reads);
    }

    void put(String path, Action action, Reads... reads) {
        add(HandlerType.PUT, path, action, reads);
    }

    private void delete(String path, Action remove) {
        add(HandlerType.DELETE, path, call -> {
            remove.answer(call);
            call.context().status(204);
        });
    }

    private void add(HandlerType method, String path, Action action, Reads... reads) {
        List<Reads> read = List.of(reads);
        config.addHttpHandler(method, path, context -> {
            Call call = new Call(context);
            call.refuseAViewersChange();
            if (!read.contains(Reads.QUERY) && context.queryString() != null) {
                call.query(fields -> true);
            }
            if (!read.contains(Reads.BODY) && !method.equals(HandlerType.GET)) {
                Fields.read(call.json(), "The request, which takes no body,", fields -> true);
            }
            action.answer(call);
        });
    }

    /** Adds the routes of {@link #addDefinitions}, plus a PUT route that creates or replaces a definition from JSON. */
    void addDefinedKind(DefinitionReader<?> reader) {
        DefinedKind<?> kind = reader.kind();
        addDefinitions(kind);
        put(
                pathOfOne(kind, "name"),
                call -> stored(
                        call, kind, reader.put(call.caller(), call.path("name"), call::json, call.precondition())),
                Reads.BODY);
    }

    static void stored(Call call, DefinedKind<?> kind, Definitions.Change change) {
        call.replyVersioned(
                change == Definitions.Change.CREATED ? 201 : 200, kind.show(call.caller(), call.path("name")));
    }

    /** Adds the routes that list, show and remove definitions, which have versions. */
    void addDefinitions(DefinedKind<?> kind) {
        addList(kind);
        get(pathOfOne(kind, "name"), call -> call.replyVersioned(200, kind.show(call.caller(), call.path("name"))));
        delete(pathOfOne(kind, "name"), call -> kind.remove(call.caller(), call.path("name"), call.precondition()));
    }

    /** Adds the routes that list, show and remove the items of a kind. */
    void addKind(Kind<?> kind, String parameter) {
        addReadOnlyKind(kind, parameter);
        delete(pathOfOne(kind, parameter), call -> kind.remove(call.caller(), call.path(parameter)));
    }

    void addReadOnlyKind(Kind<?> kind, String parameter) {
        addList(kind);
        get(pathOfOne(kind, parameter), ok(call -> kind.show(call.caller(), call.path(parameter))));
    }

    private void addList(Kind<?> kind) {
        get("/api/" + kind.plural(), ok(call -> kind.list(call.caller(), call.query(Page::read))), Reads.QUERY);
    }

    private static String pathOfOne(Kind<?> kind, String parameter) {
        return "/api/" + kind.plural() + "/{" + parameter + "}";
    }
}
