package dev.shortlist.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Download;
import dev.shortlist.export.FileDestination;
import dev.shortlist.export.ListFormat;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.ReleaseRequest;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Does what the people of a history do, through the services that REST and the command line call. */
record Team(Services services) {
    static Caller caller(World.Person who) {
        Role role = switch (who) {
            case ADMIN -> Role.ADMIN;
            case ANALYST, SECOND_ANALYST -> Role.ANALYST;
            case MODELER -> Role.MODELER;
        };
        return new Caller(who.name(), role, Frontend.REST);
    }

    static JsonNode yaml(String document) {
        return Json.parseYaml(document.getBytes(UTF_8), "The simulation");
    }

    /** Defines the {@link World}, and scores it once. */
    void setUp() {
        uploadCustomers(World.Person.ADMIN, "customers", World.Data.GOOD);
        uploadCustomers(World.Person.ANALYST, "extract", World.Data.GOOD);
        uploadOptOuts(List.of(), 30);
        uploadHouseholds(List.of());
        uploadSeeds(World.STAFF_SEED);
        for (String input : List.of("x", "y")) {
            byte[] imputing = new String(Pmml.sumOf(input), UTF_8)
                    .replace("<MiningField ", "<MiningField missingValueReplacement='0.5' ")
                    .getBytes(UTF_8);
            services.models().add(caller(World.Person.MODELER), input, () -> imputing, () -> RankOverrides.NONE);
        }
        defineSegment("all", "{source: customers, keep: [home]}");
        defineSegment("extract", "{source: extract, keep: [home]}");
        defineSegment("opt-outs", "{source: opt-outs}");
        defineSegment("households", "{source: households}");
        for (World.Medium channel : World.Medium.values()) {
            uploadOptOutsOf(channel, Set.of());
            defineSegment("no-" + channel, "{source: no-" + channel + "}");
        }
        changeSettings(World.Rules.AT_FIRST, "opt-outs");
        defineCampaign(
                World.Mailing.WEEKLY,
                "segment: all, model: x, channel: email, top: 6, control: 25%, contact_cap: {contacts: 2, days: 14}, layout: {seeds: staff}");
        defineCampaign(World.Mailing.FLASH, "segment: all, model: x, top: 4, one_per: home");
        defineCampaign(
                World.Mailing.OFFERS,
                "segment: all, offers: {a: {model: x, value: 10, cost: 0.1, capacity: 3, channel: email}, b: {model: y, value: 10, cost: 0.1, capacity: 2, channel: post}}");
        defineCampaign(World.Mailing.EXTRACT, "segment: extract, model: x, top: 3");
        defineCampaign(World.Mailing.REMINDER, "segment: all, channel: post, top: 4, control: 25%");
        score(World.Person.ANALYST, "{segment: all, model: [x, y]}");
        score(World.Person.ANALYST, "{segment: extract, model: x}");
    }

    void uploadCustomers(World.Person who, String source, World.Data data) {
        upload(
                who,
                source,
                "{key: id}",
                "id,x,y,home,opted_out",
                World.customers().stream().map(customer -> {
                    String inputs = data == World.Data.BLANK
                            ? ","
                            : data == World.Data.UNREADABLE && customer > World.CUSTOMERS - 2
                                    ? "oops,oops"
                                    : customer / 20.0 + "," + (17 - customer) / 20.0;
                    return World.Spelling.EXACT.of(customer) + "," + inputs + ",H" + World.householdOf(customer) + ",0";
                }));
    }

    /** @param others how many rows of people who are not customers come before the keys */
    void uploadOptOuts(List<String> keys, int others) {
        uploadKeys("opt-outs", keys, others);
    }

    void uploadOptOutsOf(World.Medium channel, Set<Integer> customers) {
        uploadKeys(
                "no-" + channel,
                customers.stream().map(World.Spelling.EXACT::of).toList(),
                30);
    }

    private void uploadKeys(String source, List<String> keys, int others) {
        upload(
                World.Person.ADMIN,
                source,
                "{key: id}",
                "id",
                Stream.concat(
                        IntStream.range(0, others).mapToObj(other -> "9" + other + "00"),
                        keys.stream().map(key -> '"' + key.replace("\"", "\"\"") + '"')));
    }

    void uploadHouseholds(List<String> keys) {
        upload(
                World.Person.ADMIN,
                "households",
                "{key: home, entity: household}",
                "home",
                Stream.concat(Stream.of("H99"), keys.stream()));
    }

    void uploadSeeds(int... seeds) {
        upload(
                World.Person.ANALYST,
                "staff",
                "{key: id}",
                "id",
                Arrays.stream(seeds).mapToObj(World.Spelling.EXACT::of));
    }

    private void upload(World.Person who, String source, String settings, String header, Stream<String> rows) {
        byte[] csv = (header + "\n" + rows.collect(joining("\n")) + "\n").getBytes(UTF_8);
        SourceService.Upload upload = new SourceService.Upload(
                source, new Requests(services).upload(source, yaml(settings)), new Precondition.None(), Set.of());
        services.sources().upload(caller(who), upload, () -> new ByteArrayInputStream(csv));
    }

    void defineSegment(String name, String document) {
        define(DefinitionReader.segments(services), name, document);
    }

    private void defineCampaign(World.Mailing mailing, String rules) {
        define(DefinitionReader.campaigns(services), mailing.name(), "{max_age: 9999d, " + rules + "}");
    }

    void changeSettings(World.Rules rules, String optOutSegment) {
        String caps = rules.caps().stream()
                .map(cap ->
                        "{contacts: " + cap.contacts() + ", days: " + cap.days() + ", channel: " + cap.channel() + "}")
                .collect(joining(", "));
        define(
                DefinitionReader.settings(services),
                Campaigns.SETTINGS,
                "{holdout_salt: simulation, approval: " + rules.approval()
                        + (rules.holdout() ? ", holdout: 25%" : "")
                        + ", contact_cap: [" + caps + "]" + ", exclude: [{segment: " + optOutSegment
                        + ", consent: true, may_be_empty: true},"
                        + " {segment: no-EMAIL, consent: true, may_be_empty: true, channel: email}, {segment: no-POST, consent: true, may_be_empty: true, channel: post},"
                        + " {segment: households, match_on: home, consent: true, may_be_empty: true}"
                        + (rules.consentFilter() ? ", {where: opted_out = 1, consent: true}]}" : "]}"));
    }

    private void define(DefinitionReader<?> reader, String name, String document) {
        reader.put(caller(World.Person.ADMIN), name, () -> yaml(document), new Precondition.None());
    }

    Answer score(World.Person who, String request) {
        List<Long> ids = services.runs().queue(caller(who), new Requests(services).runs(yaml(request))).stream()
                .map(Run::id)
                .toList();
        services.engine().runner().runQueued(ids);
        return ids.stream()
                .map(services.engine().runs()::get)
                .filter(run -> run.status() != Run.Status.SUCCEEDED)
                .<Answer>map(run -> new Answer.Refused(String.valueOf(run.failure())))
                .findFirst()
                .orElse(new Answer.Done());
    }

    /** @param keys further keys of the request, each after a comma */
    Answer release(World.Person who, World.Mailing mailing, int sendDay, String keys) {
        ReleaseRequest request = new Requests(services)
                .release(mailing.name(), yaml("{date: " + World.FIRST_DAY.plusDays(sendDay) + keys + "}"));
        Releaser.Released released =
                services.releases().order(caller(who), request, progress -> {}).get();
        return released.created() ? selectionOf(released.release().id()) : new Answer.Done();
    }

    Answer.Made selectionOf(long release) {
        Caller admin = caller(World.Person.ADMIN);
        String id = Long.toString(release);
        World.Mailing mailing = World.Mailing.valueOf(
                services.releases().show(admin, id).summary().campaign());
        Map<Integer, World.Part> selected = new HashMap<>();
        Set<Integer> controls = new HashSet<>();
        for (int customer : World.customers()) {
            JsonNode why = Json.tree(services.releases().explain(admin, id, World.Spelling.EXACT.of(customer)));
            String outcome = why.path("outcome").asText();
            if (outcome.equals("selected") || outcome.equals("control")) {
                selected.put(
                        customer,
                        Iterables.find(
                                mailing.parts,
                                part -> part.offer().equals(why.path("offer").asText(""))));
            }
            if (outcome.equals("control")) {
                controls.add(customer);
            }
        }
        return new Answer.Made(release, selected, controls);
    }

    /** Writes the list to a file, by a download or as the command line does. */
    void export(Step.Export step, long release, Path file) throws IOException {
        Folder workspace = services.engine().folder();
        try (Download download = new Download(workspace, ListFormat.CSV)) {
            Destination destination =
                    step.download() ? download : FileDestination.at(file.toString(), workspace, List.of());
            services.exports().export(caller(step.who()), Long.toString(release), List.of(), List.of(destination));
            if (step.download()) {
                try (OutputStream out = Files.newOutputStream(file)) {
                    download.copyTo(out);
                }
            }
        }
    }

    void bounce(World.Person who, long release, int customer) {
        String id = Long.toString(release);
        byte[] csv = ("id\n" + World.Spelling.EXACT.of(customer) + "\n").getBytes(UTF_8);
        SourceDefinition file = services.bounces()
                .upload(caller(who), id, Requests.keyFile(Json.object()), () -> new ByteArrayInputStream(csv));
        BounceLoader.Result unused = services.bounces()
                .load(caller(who), id, file, Confirmation.NOT_GIVEN)
                .get();
    }

    void erase(String key, String entity) {
        Caller admin = caller(World.Person.ADMIN);
        String hashes =
                services.erasures().prepare(admin, () -> new ErasureService.Request(List.of(key), entity, true));
        ErasureService.View unused = services.erasures().erase(admin, hashes).get();
    }

    /** The oldest first. */
    List<Answer.Receipt> receipts() {
        return Lists.reverse(services.erasures().list(caller(World.Person.ADMIN), Page.ALL)).stream()
                .map(erasure -> new Answer.Receipt(erasure.receipt().exports().stream()
                        .map(export -> Long.parseLong(export.subject().substring("release ".length())))
                        .sorted()
                        .toList()))
                .toList();
    }
}
