package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.http.Call;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.service.JobService;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Page;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.ProblemDocument;
import dev.shortlist.service.Work;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request of a browser, and the page that answers it. Templates see it, and the records that the services return. */
public final class PageContext {
    /** How many things a list shows at once. */
    public static final int PAGE = 50;

    private final Call call;
    private final TemplateEngine templates;
    private @Nullable Caller caller;
    private String proof = "";

    PageContext(Call call, TemplateEngine templates) {
        this.call = call;
        this.templates = templates;
    }

    public boolean isSignedIn() {
        return caller != null;
    }

    public Caller caller() {
        return requireNonNull(caller);
    }

    /** Whether to offer what needs this role. The services refuse it all the same. */
    public boolean may(Role role) {
        return caller().has(role);
    }

    /** The headers that htmx sends with every change. */
    public String headers() {
        return Json.object().put(SessionAuth.PROOF_HEADER, proof).toString();
    }

    /** Where a list starts. */
    public int offset() {
        return Math.max(
                0,
                requireNonNullElse(Ints.tryParse(String.valueOf(call.context().queryParam("offset"))), 0));
    }

    void admit(Caller signedIn, String proofOfOrigin) {
        caller = signedIn;
        call.admit(signedIn);
        proof = proofOfOrigin;
    }

    Call call() {
        return call;
    }

    String path(String parameter) {
        return call.path(parameter);
    }

    /** The fields of the form that was posted, as the document that REST would take. */
    ObjectNode form() {
        return Form.parse(call.text());
    }

    /** Those of a form that sent a file as its body, and so the rest in its query. */
    ObjectNode query() {
        return Form.parse(requireNonNullElse(call.context().queryString(), ""));
    }

    /**
     * Stores the definition in the posted form, which has the version that it is meant to replace, if any, and goes to
     * its page.
     */
    void save(DefinitionReader<?> reader) {
        save(reader, (name, form) -> form);
    }

    /** @param completed gives the whole document, by the name and what the form has of it */
    void save(DefinitionReader<?> reader, BiFunction<String, ObjectNode, ObjectNode> completed) {
        ObjectNode form = form();
        String name = Form.take(form, "name");
        String version = Form.take(form, "version");
        reader.put(
                caller(),
                name,
                () -> completed.apply(name, form),
                version.isEmpty() ? new Precondition.Absent() : new Precondition.Version(List.of(version)));
        go("/" + reader.kind().plural() + "/" + name);
    }

    <V> List<V> page(Kind<V> kind) {
        return kind.list(caller(), new Page(offset(), PAGE));
    }

    /** @param parameters the template's own, by their names */
    void show(String template, Map<String, ?> parameters) {
        Map<String, Object> all = new HashMap<>(parameters);
        all.put("view", this);
        StringOutput html = new StringOutput();
        templates.render(template + ".jte", all, html);
        call.context()
                .contentType("text/html; charset=utf-8")
                .result(html.toString().getBytes(UTF_8));
    }

    /** Waits for some work, and gives what it found. */
    <T> T await(JobService jobs, Work work, Class<T> found) {
        return Json.read(jobs.await(caller(), work).document(), found);
    }

    /** Waits for some work, and goes to the page of what it stored. */
    void goAfter(JobService jobs, Work work) {
        go("/" + jobs.await(caller(), work).path());
    }

    /** Shows one sentence, as a part of a page. */
    void say(String sentence) {
        show("parts/sentence", Map.of("sentence", sentence));
    }

    void go(String path) {
        if (isPart()) {
            call.context().header("HX-Redirect", path);
        } else {
            call.context().redirect(path, HttpStatus.SEE_OTHER);
        }
    }

    /** A mistake in a form is part of filling it in, so it is answered with 200 and the page puts it beside its field. */
    void complain(ShortlistException failure, Function<Message, String> wording) {
        int status = ProblemDocument.statusOf(failure);
        if (isPart()) {
            call.reply(
                    status == 403 || status > 413 ? status : 200,
                    failure.problems().stream()
                            .map(problem -> Form.locate(problem, wording))
                            .toList());
        } else {
            call.context().status(status);
            show("problem", Map.of("problem", ProblemDocument.of(failure, wording)));
        }
    }

    private boolean isPart() {
        return call.context().header("HX-Request") != null;
    }
}
