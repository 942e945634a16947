package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.shortlist.Message;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.export.Destination;
import dev.shortlist.export.FileDestination;
import dev.shortlist.export.Written;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** Campaigns on segment s and model m. */
abstract class CampaignTest extends EngineTest {
    static final LocalDate DAY = LocalDate.of(2027, 1, 15);

    Campaigns campaigns;
    Releases releases;
    Releaser releaser;
    Exporter exporter;

    @BeforeEach
    void openCampaigns() {
        releases = new Releases(engine.workspace());
        campaigns = new Campaigns(engine, id -> releases.get(id).ref(), releases::campaignNames);
        releaser = new Releaser(engine, campaigns, releases);
        exporter = new Exporter(engine, campaigns, releases);
    }

    /** Customers 1 to n, where the higher number is the better; 2k and 2k + 1 share a household. */
    void customers(int count) {
        write(
                "data.csv",
                "id,x,home\n"
                        + IntStream.rangeClosed(1, count)
                                .mapToObj(id -> id + "," + id + ",h" + id / 2 + "\n")
                                .collect(joining()));
        scoreByX("{location: data.csv, key: id}", "keep: [home]", "");
    }

    /** Defines, or rewrites, a source and a segment that hold these keys. */
    void keyList(String name, Object... keys) {
        write(name + ".csv", "id\n" + Arrays.stream(keys).map(key -> key + "\n").collect(joining()));
        source(name, "{location: " + name + ".csv, key: id}");
        segment(name, "{source: " + name + "}");
    }

    static Object[] range(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toArray();
    }

    void campaign(String name, String rules) {
        define(name, "{segment: s, model: m, " + rules + "}");
    }

    void define(String name, String document) {
        campaigns
                .definitions()
                .put(
                        name,
                        yaml(
                                document,
                                fields -> Campaign.read(
                                        fields, campaigns.knownNames().withCampaign(name), directory)),
                        "admin");
    }

    void settings(String document) {
        campaigns
                .settingsDefinitions()
                .put(
                        Campaigns.SETTINGS,
                        yaml(document, fields -> Settings.read(fields, campaigns.settings(), campaigns.knownNames())),
                        "admin");
    }

    Release release(String name, LocalDate date, String... allowed) {
        return releaser.release(
                        new Releaser.Order(name, date, false, Confirmation.NOT_GIVEN, List.of(allowed), null),
                        "ann",
                        engine.catalog().now(),
                        release -> {})
                .release();
    }

    JsonNode preview(String name, LocalDate date) {
        Preview preview = releaser.preview(
                name, campaigns.definitions().get(name), date, Releaser.Depths.WITH, Message::toString);
        return ((ObjectNode) Json.tree(preview.summary()))
                .put("preview", preview.fingerprint())
                .set("depths", Json.tree(preview.depths()));
    }

    Release cancel(long id, Confirmation unsent) {
        releases.changes().apply(new Command.Cancel(id, unsent));
        return releases.get(id);
    }

    List<Long> pruneBefore(LocalDate date) {
        return releases.unprunedBefore(date).stream()
                .map(old ->
                        releases.changes().apply(new Command.Prune(old.id())).id())
                .toList();
    }

    /** Confirms that the list which it replaces was not sent. */
    Release revise(String name, LocalDate date) {
        return releaser.release(
                        new Releaser.Order(name, date, true, Confirmation.GIVEN, List.of(), null),
                        "ann",
                        engine.catalog().now(),
                        release -> {})
                .release();
    }

    /** By key, best first, the cell of everyone who would be sent the offer now. */
    Map<String, String> exported(Release release, String... allowed) {
        Map<String, String> cells = new LinkedHashMap<>();
        rows(release, allowed).forEach(row -> cells.put(row[0].toString(), row[Scores.FIRST_KEPT].toString()));
        return cells;
    }

    /** An export's rows, without its header. */
    List<Object[]> rows(Release release, String... allowed) {
        List<Object[]> rows = new ArrayList<>();
        Destination memory = (list, gate) -> {
            rows.clear();
            list.joined().rows().forEach(rows::add);
            Written written =
                    new Written(Written.ofRows("memory", list.joined(), null).files(), "", null);
            gate.pass(written, () -> {});
            return written;
        };
        Receipt receipt = export(release, memory, allowed);
        assertThat(receipt.count() + receipt.seeds()).isEqualTo(rows.size());
        return rows;
    }

    /** Writes an export to a place in the test's folder. */
    Receipt export(Release release, String place, String... allowed) {
        return export(
                release, FileDestination.at(directory.resolve(place).toString(), engine.folder(), List.of()), allowed);
    }

    Receipt export(Release release, Destination destination, String... allowed) {
        return exporter.export(
                new Exporter.Order(
                        release.id(), "ann", List.of(allowed), destination, Exporter.Order.ALWAYS, export -> {}),
                Exporter.Consent.RETEST);
    }

    List<String> lines(String file) throws IOException {
        return Files.readAllLines(directory.resolve(file));
    }

    String sha256(String file) throws IOException {
        return Hashing.sha256()
                .hashBytes(Files.readAllBytes(directory.resolve(file)))
                .toString();
    }

    JsonNode explain(Release release, Object key) {
        return Json.tree(new Explainer(releases.get(release.id()), key.toString(), engine).explain());
    }
}
