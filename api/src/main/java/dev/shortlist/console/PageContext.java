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

/** One browser request and its response. Templates receive this object, along with the records that the services return. */
public final class PageContext {
    /** The number of items on one page of a list. */
    public static final int PAGE = 50;

    private final Call call;
    private final TemplateEngine templates;
    private final JobService jobs;
    private final Map<String, Object> parameters = new HashMap<>(Map.of("view", this));
    private @Nullable Caller caller;
    private String proof = "";
    private final Form form = new Form();
    private @Nullable ObjectNode posted;
    private List<Mistake> mistakes = List.of();

    PageContext(Call call, TemplateEngine templates, JobService jobs) {
        this.jobs = jobs;
        this.call = call;
        this.templates = templates;
    }

    public boolean isSignedIn() {
        return caller != null;
    }

    public Caller caller() {
        return requireNonNull(caller);
    }

    /** Returns the caller's permissions, which decide which controls a page shows. The services still check every request. */
    public AccessControl may() {
        return caller().may();
    }

    /** Returns the navigation sections that the caller's role may open. */
    public List<String> sections() {
        return Streams.concat(
                        Stream.of("Sources", "Segments", "Models", "Runs", "Campaigns", "Results"),
                        may().seeCustomers().isGranted() ? Stream.of("Customers") : Stream.empty(),
                        may().changeSettings().isGranted() ? Stream.of("Settings") : Stream.empty(),
                        may().manageAccess().isGranted() ? Stream.of("Access") : Stream.empty(),
                        may().readAuditLog().isGranted() ? Stream.of("Audit") : Stream.empty())
                .toList();
    }

    /** Returns, as JSON, the CSRF token header that htmx sends with every modifying request. */
    public String headers() {
        return Json.object().put(SessionAuth.PROOF_HEADER, proof).toString();
    }

    /** Returns the validation errors of the submitted form as JSON, or null if there were none. */
    public @Nullable String mistakes() {
        return mistakes.isEmpty() ? null : Json.write(mistakes);
    }

    /** Returns a query parameter of the URL, trimmed, or an empty string if the parameter is absent. */
    public String asked(String name) {
        return requireNonNullElse(call.context().queryParam(name), "").strip();
    }

    /** Returns the {@code offset} query parameter for paging, or 0 if it is absent or invalid. */
    public int offset() {
        return Math.max(
                0,
                requireNonNullElse(Ints.tryParse(String.valueOf(call.context().queryParam("offset"))), 0));
    }

    /** Returns the address of another page of the same list, with the same filters. */
    public String pageAt(int offset) {
        String filters = requireNonNullElse(call.context().queryString(), "").replaceAll("(^|&)offset=[^&]*", "");
        return "?offset=" + Math.max(0, offset) + (filters.isEmpty() || filters.startsWith("&") ? "" : "&") + filters;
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
        if (posted == null) {
            posted = form.parse(call.text());
        }
        return posted.deepCopy();
    }

    /** Returns one field of the posted form, or an empty string. */
    String field(String name) {
        return form().path(name).asText();
    }

    /** Returns the form fields in the query string. An upload form sends its fields there, because the body holds the file. */
    ObjectNode query() {
        return form.parse(requireNonNullElse(call.context().queryString(), ""));
    }

    /** Saves the definition in a form, which also gives its name and the version to replace. Returns the path of the definition's page. */
    String save(DefinitionReader<?> reader, ObjectNode document) {
        String name = Form.removeField(document, "name");
        Precondition precondition = takePrecondition(document);
        reader.put(caller(), name, () -> document, precondition);
        return "/" + reader.kind().plural() + "/" + name;
    }

    /** Removes the form's version field and returns it as a precondition. With no version, the definition must not exist yet. */
    static Precondition takePrecondition(ObjectNode document) {
        String version = Form.removeField(document, "version");
        return version.isEmpty() ? new Precondition.Absent() : new Precondition.Version(List.of(version));
    }

    /** Runs the action of a GET form. If the action is refused, renders {@code page} again with the error beside its field. */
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

    /** Sets a parameter of the template that {@link #show} renders next. */
    PageContext with(String parameter, Object value) {
        parameters.put(parameter, value);
        return this;
    }

    void show(String template) {
        StringOutput html = new StringOutput();
        templates.render(template + ".jte", parameters, html);
        call.context()
                .contentType("text/html; charset=utf-8")
                .result(html.toString().getBytes(UTF_8));
    }

    /** Submits a job, waits for it, and returns its result as the given type. */
    <T> T await(Work work, Class<T> found) {
        return Json.read(jobs.await(caller(), work).document(), found);
    }

    /** Submits a job, and shows its result in the fragment {@code parts/NAME}, whose parameter has the same name. */
    void showResult(String name, Work work, Class<?> found) {
        with(name, await(work, found)).show("parts/" + name);
    }

    /** Submits a job, waits for it, and redirects to the page of the item that the job stored. */
    void goAfter(Work work) {
        go("/" + jobs.await(caller(), work).path());
    }

    /** Responds with one sentence as an HTML fragment. */
    void say(String sentence) {
        with("sentence", sentence).show("parts/sentence");
    }

    /** Redirects to a page, which shows the notice at its top. */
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

    /** Reports a failure. For an htmx request, validation errors are sent with status 200, and the page shows each beside its field. */
    void complain(ShortlistException failure, Function<Message, String> wording) {
        int status = ProblemDocument.statusOf(failure);
        if (isPart()) {
            call.reply(status == 403 || status > 413 ? status : 200, Mistake.of(failure, form, wording));
        } else {
            call.context().status(status);
            with("problem", ProblemDocument.of(failure, wording)).show("problem");
        }
    }

    boolean isPart() {
        return call.context().header("HX-Request") != null;
    }
}
