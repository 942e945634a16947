package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Ints;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AccessControl;
import dev.shortlist.access.Caller;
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
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request of a browser, and the page that answers it. Templates see it, and the records that the services return. */
public final class PageContext {
    /** How many things a list shows at once. */
    public static final int PAGE = 50;

    private final Call call;
    private final TemplateEngine templates;
    private @Nullable Caller caller;
    private String proof = "";
    private final Form form = new Form();
    private List<Mistake> mistakes = List.of();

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

    /** Decides which controls a page offers. The services check each request all the same. */
    public AccessControl may() {
        return caller().may();
    }

    /** Those that the caller's role may open. */
    public List<String> sections() {
        return Streams.concat(
                        Stream.of("Sources", "Segments", "Models", "Runs", "Campaigns", "Results"),
                        may().seeCustomers().isGranted() ? Stream.of("Customers") : Stream.empty(),
                        may().changeSettings().isGranted() ? Stream.of("Settings") : Stream.empty(),
                        may().readAuditLog().isGranted() ? Stream.of("Audit") : Stream.empty())
                .toList();
    }

    /** The headers that htmx sends with every change. */
    public String headers() {
        return Json.object().put(SessionAuth.PROOF_HEADER, proof).toString();
    }

    /** As JSON, what was wrong with the form that led to this page; null if nothing was. */
    public @Nullable String mistakes() {
        return mistakes.isEmpty() ? null : Json.write(mistakes);
    }

    /** A parameter of the address; empty if there is none. */
    public String asked(String name) {
        return requireNonNullElse(call.context().queryParam(name), "").strip();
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
        return form.parse(call.text());
    }

    /** Those of a form that sent a file as its body, and so the rest in its query. */
    ObjectNode query() {
        return form.parse(requireNonNullElse(call.context().queryString(), ""));
    }

    /** Stores the definition in a form, which has its name and the version that it is meant to replace. Returns its page. */
    String save(DefinitionReader<?> reader, ObjectNode document) {
        String name = Form.removeField(document, "name");
        Precondition precondition = takePrecondition(document);
        reader.put(caller(), name, () -> document, precondition);
        return "/" + reader.kind().plural() + "/" + name;
    }

    /** A form without a version is meant to add something. */
    static Precondition takePrecondition(ObjectNode document) {
        String version = Form.removeField(document, "version");
        return version.isEmpty() ? new Precondition.Absent() : new Precondition.Version(List.of(version));
    }

    /** For a form that a browser sends as an address: if its action is refused, its page comes again with the reason. */
    void orShowRefusal(Console.Action action, Console.Action page) throws IOException {
        try {
            action.answer(this);
        } catch (ShortlistException e) {
            if (e.code() == ShortlistException.Code.FAILED
                    || call.context().res().isCommitted()) {
                throw e;
            }
            call.context().status(ProblemDocument.statusOf(e)).removeHeader("Content-Disposition");
            mistakes = Mistake.of(e, form, caller()::read);
            page.answer(this);
        }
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

    /** The page then starts with the notice. */
    void go(String path, String notice) {
        call.context()
                .header("Shortlist-Notice", UrlEscapers.urlPathSegmentEscaper().escape(notice));
        go(path);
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
            call.reply(status == 403 || status > 413 ? status : 200, Mistake.of(failure, form, wording));
        } else {
            call.context().status(status);
            show("problem", Map.of("problem", ProblemDocument.of(failure, wording)));
        }
    }

    boolean isPart() {
        return call.context().header("HX-Request") != null;
    }
}
