package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.join.KeyWriter;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.Evaluator;
import dev.shortlist.campaign.measure.HoldoutReport;
import dev.shortlist.campaign.measure.HoldoutReporter;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.json.Json;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Block;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With a hash of one bit, every key collides with half of the others, in every job that joins by key. */
class HashCollisionTest extends CampaignTest {
    private static final LocalDate SENT = LocalDate.of(2024, 3, 10);

    @BeforeEach
    void weakenTheHash() {
        SPARK.context().setLocalProperty(KeyWriter.HASH_BITS, "1");
    }

    @AfterEach
    void restoreTheHash() {
        SPARK.context().setLocalProperty(KeyWriter.HASH_BITS, null);
    }

    @Test
    void theHashIsWeak() {
        KeyedRecords keys =
                KeyedRecords.of(SPARK.context().parallelize(List.of(1, 2, 3)), 3, (key, out) -> out.add(key));
        assertThat(keys.chunks()
                        .flatMap(chunk -> IntStream.iterate(
                                        0,
                                        at -> at < chunk.records().length,
                                        at -> at + Block.intAt(chunk.records(), at))
                                .mapToObj(at -> Block.intAt(chunk.records(), at + Integer.BYTES))
                                .iterator())
                        .collect())
                .hasSize(3)
                .isSubsetOf(0, 1);
    }

    @Test
    void noCollisionMergesTwoCustomersInAListOrItsBounces() {
        customers(20);
        keyList("out", 20, "017", 99);
        write(
                "crm.csv",
                "id,town\n"
                        + IntStream.rangeClosed(1, 18)
                                .mapToObj(id -> id + ",town " + id + "\n")
                                .collect(joining()));
        source("crm", "{location: crm.csv, key: id}");
        campaign(
                "c",
                "top: 4, one_per: home, exclude: [{segment: out, consent: true}], layout: {columns: {ID: id, TOWN: crm.town}}");

        // 20 and 17 have opted out, 18 and 14 have a better housemate, and 19 has no address.
        Release release = release("c", SENT);
        assertThat(rows(release))
                .extracting(row -> row[0] + " " + row[1])
                .containsExactly("16 town 16", "15 town 15", "13 town 13");

        write("bounces.csv", "id\n015\n14\n");
        BounceLoader.Result bounced = new BounceLoader(engine, releases)
                .load(
                        release.id(),
                        yaml("{location: bounces.csv}", fields -> SourceDefinition.read(fields, directory)),
                        Confirmation.NOT_GIVEN,
                        result -> {});
        assertThat(bounced.added()).isOne();
        assertThat(bounced.unmatchedExamples()).containsExactly("14");

        campaign("next", "top: 6, contact_cap: {contacts: 1, days: 7}");
        assertThat(exported(release("next", SENT.plusDays(1)))).containsOnlyKeys("20", "19", "18", "17", "15", "14");
    }

    @Test
    void noCollisionMergesTwoCustomersInAMeasurement() {
        customers(40);
        settings("{holdout: 25%, holdout_salt: fixed}");
        campaign("c", "");
        Release release = release("c", SENT);
        Set<String> contacted = exported(release).keySet();
        int[] buyers = IntStream.rangeClosed(1, 13).map(third -> 3 * third).toArray();
        write(
                "o.csv",
                "id,date,amount\n77,2024-03-11,1\n"
                        + Arrays.stream(buyers)
                                .mapToObj(id -> id + ",2024-03-11," + id + "\n")
                                .collect(joining()));
        source("o", "{location: o.csv, key: id}");
        int ofAll = Arrays.stream(buyers).sum();
        int ofContacted = Arrays.stream(buyers)
                .filter(id -> contacted.contains(Integer.toString(id)))
                .sum();

        JsonNode evaluation = Json.tree(new Evaluator(engine)
                .evaluate(
                        engine.runs().get(release.frozen().run()),
                        yaml(
                                "{outcomes: o, response: amount > 0, value: amount}",
                                fields -> EvaluationRequest.read(fields, List.of("o"))),
                        null));
        JsonNode report = Json.tree(new Reporter(engine, releases)
                .report(
                        releases.get(release.id()),
                        yaml("{outcomes: o}", fields -> Reporter.Request.read(fields, List.of("o")))));
        HoldoutReport holdout = new HoldoutReporter(engine, campaigns, releases)
                .report(yaml(
                        "{segment: s, from: 2024-03-01, to: 2024-03-31, outcomes: o}",
                        fields -> HoldoutReporter.Request.read(fields, campaigns.knownNames())));

        assertThat(Stream.of("/responders", "/value", "/deciles/0/value", "/outcomes/unmatched")
                        .map(path -> evaluation.at(path).asInt()))
                .containsExactly(13, ofAll, 39, 1);
        assertThat(Stream.of("/treated/customers", "/treated/revenue")
                        .map(path -> report.at(path).asInt()))
                .containsExactly(contacted.size(), ofContacted);
        assertThat(Stream.of("/rest/revenue", "/holdout/revenue")
                        .map(path -> Json.tree(holdout).at(path).asInt()))
                .containsExactly(ofContacted, ofAll - ofContacted);
    }
}
