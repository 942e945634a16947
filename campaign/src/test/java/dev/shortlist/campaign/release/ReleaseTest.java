package dev.shortlist.campaign.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.ledger.ReleaseState;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReleaseTest extends CampaignTest {
    private static final String CAP = "contact_cap: {contacts: 1, days: 7}";

    @Test
    void askingAgainGivesTheSameReleaseUnlessSomethingChanged() {
        customers(20);
        campaign("c", "top: 5, " + CAP);
        Release first = release("c", DAY);
        assertThat(release("c", DAY)).isEqualTo(first);
        run("");
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContaining("its run has changed from 1 to 2");
        campaign("c", "top: 6, " + CAP);
        assertThatThrownBy(() -> release("c", DAY))
                .hasMessageContaining("the campaign has changed")
                .hasMessageContaining("--revise");
        Release second = revise("c", DAY);
        assertThat(second.entry().revision()).isEqualTo(2);
        assertThat(exported(second).keySet()).containsExactly("20", "19", "18", "17", "16", "15");
        assertThatThrownBy(() -> exported(first)).hasMessageContaining("replaced by release " + second.id());
    }

    @Test
    void aCancelledReleaseIsNoContactAndAPrunedOneStillIs() {
        customers(20);
        campaign("a", "top: 2, " + CAP);
        campaign("b", "top: 2, " + CAP);
        cancel(release("a", DAY).id(), Confirmation.NOT_GIVEN);
        Release sent = release("b", DAY);
        assertThat(exported(sent).keySet()).containsExactly("20", "19");
        assertThatThrownBy(() -> releases.changes().apply(new Command.Remove(sent.id())))
                .hasMessageContaining("contact history");
        assertThat(pruneBefore(DAY.plusDays(1))).contains(sent.id());
        assertThat(explain(sent, 20).path("outcome").asText()).isEqualTo("selected");
        assertThatThrownBy(() -> exported(sent)).hasMessageContaining("pruned");
        assertThat(exported(release("a", DAY.plusDays(1))).keySet()).containsExactly("18", "17");
    }

    @Test
    void whoeverOptsOutLaterIsWithheldFromLaterExports() throws IOException {
        customers(20);
        keyList("out", 20);
        campaign("c", "top: 3, exclude: [{segment: out, consent: true}]");
        Release release = release("c", DAY);
        keyList("out", 20, 18);
        Receipt receipt = export(release, "list.csv");
        assertThat(lines("list.csv").stream().map(line -> line.substring(0, 2))).containsExactly("id", "19", "17");
        assertThat(receipt.withheld()).isOne();
        assertThat(receipt.checksum())
                .isEqualTo(sha256("list.csv"))
                .isNotEqualTo(release.frozen().checksum());

        keyList("out");
        assertThatThrownBy(() -> exported(release)).hasMessageContaining("is empty");
    }

    @Test
    void theDecisionTableHasEveryCustomerAndTheReleaseWhatDecidedTheHoldout() {
        customers(4);
        keyList("out", 4);
        settings("{holdout: 0%, holdout_salt: first}");
        campaign("c", "top: 2, exclude: [{segment: out}]");
        long id = release("c", DAY).id();
        settings("{holdout: 9%, holdout_salt: second}");
        Release.Frozen frozen = releases.get(id).frozen();
        assertThat(SPARK.session()
                        .read()
                        .parquet(engine.folder().url(frozen.directory() + "/decisions"))
                        .orderBy("rank")
                        .select("_key", "run", "offer", "rank", "outcome", "rule", "cell")
                        .collectAsList())
                .map(row -> row.mkString(" "))
                .containsExactly(
                        "4 1 null 1 removed out null",
                        "3 1 c 2 selected null treated",
                        "2 1 c 3 selected null treated",
                        "1 1 null 4 below_cut null null");
        assertThat(frozen.settings().holdoutSalt() + " " + frozen.settings().holdout())
                .isEqualTo("first 0%");
    }

    @Test
    void anExportedReleaseIsCancelledOnlyOnConfirmation() {
        customers(4);
        campaign("c", "");
        Release release = release("c", DAY);
        exported(release);
        assertThatThrownBy(() -> cancel(release.id(), Confirmation.NOT_GIVEN)).hasMessageContaining("--confirm");
        assertThat(cancel(release.id(), Confirmation.GIVEN).state()).isEqualTo(ReleaseState.CANCELLED);
    }

    @Test
    void aReleaseIsOfTheRulesAndTheRunThatItsPreviewShowed() {
        customers(10);
        keyList("out", 1, 2, 3);
        campaign("c", "top: 3, exclude: [{segment: out}]");
        List<Runnable> changes = List.of(
                () -> campaign("c", "top: 4, exclude: [{segment: out}]"),
                () -> settings("{holdout: 1%}"),
                () -> segment("out", "{source: out, where: id < 3}"),
                () -> run(""));
        for (Runnable change : changes) {
            Releaser.Order order = new Releaser.Order(
                    "c",
                    DAY,
                    false,
                    Confirmation.NOT_GIVEN,
                    List.of(),
                    preview("c", DAY).path("preview").asText());
            change.run();
            assertThatThrownBy(() ->
                            releaser.release(order, "ann", engine.catalog().now(), release -> {}))
                    .hasMessageContaining("not the list that the preview showed");
        }
        Releaser.Order order = new Releaser.Order(
                "c",
                DAY,
                false,
                Confirmation.NOT_GIVEN,
                List.of(),
                preview("c", DAY).path("preview").asText());
        assertThat(releaser.release(order, "ann", engine.catalog().now(), release -> {})
                        .release()
                        .count())
                .isEqualTo(4);
    }

    @Test
    void afterAFailedAttemptToScoreTheOlderRunMustBeAllowed() throws IOException {
        customers(10);
        campaign("c", "");
        write("data.csv", "id,x,home\n1,1,h\n");
        assertThat(run("").failure()).isNotNull();
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContainingAll("run 2 failed", "--allow \"older run\"");
        assertThat(release("c", DAY, "older run").frozen().run()).isOne();

        customers(10);
        assertThat(release("c", DAY.plusDays(1)).frozen().run()).isEqualTo(3);
        Files.delete(directory.resolve("data.csv"));
        assertThatThrownBy(() -> run("")).hasMessageContaining("no file");
        assertThatThrownBy(() -> release("c", DAY.plusDays(2))).hasMessageContaining("a run could not start");
    }

    @Test
    void explanationsOutliveTheWarehouse() throws IOException {
        write("data.csv", "id,x,ok\ntop,9,y\nno,8,n\nunknown,7,\nlow,1,y\nbad,oops,y\nelsewhere,5,far\n");
        scoreByX("{location: data.csv, key: id}", "keep: [ok], where: \"id <> 'elsewhere'\"", "max_rejects: 50%");
        campaign("c", "top: 1, exclude: [{name: refused, where: \"ok = 'n'\"}]");
        campaign("held", "top: 1, control: 100%");
        Release release = release("c", DAY);
        Release held = release("held", DAY);
        Files.delete(directory.resolve("data.csv"));
        assertThat(Stream.of("top", "no", "unknown", "low", "bad", "elsewhere")
                        .map(key -> explain(release, key).path("outcome").asText()))
                .containsExactly("selected", "removed", "removed", "below_cut", "rejected", "outside_segment");
        assertThat(explain(release, "low").path("sentence").asText())
                .isEqualTo(
                        "\"low\" was below the cut with a score of 1, rank 4 of 4, where the cutoff was 9 (release 1, model m@1).");
        assertThat(explain(release, "unknown").path("unknown").asBoolean()).isTrue();
        assertThat(explain(held, "top").path("outcome").asText()).isEqualTo("control");
        assertThat(exported(held)).isEmpty();
    }

    @Test
    void aReleaseThatFailsAtItsCommitIsAbsent() {
        customers(4);
        campaign("c", CAP);
        assertThatThrownBy(() -> releaser.release(
                        new Releaser.Order("c", DAY, false, Confirmation.NOT_GIVEN, List.of(), null),
                        "ann",
                        engine.catalog().now(),
                        release -> {
                            throw new IllegalStateException("power cut");
                        }))
                .hasMessageContaining("power cut");
        assertThat(releases.list(10, 0)).isEmpty();
        assertThat(release("c", DAY.plusDays(1)).count()).isEqualTo(4);
    }

    @Test
    void releasesAtTheSameMomentNeverShareACappedCustomer() {
        customers(30);
        List<String> names = List.of("a", "b", "c");
        names.forEach(name -> campaign(name, "top: 5, " + CAP));
        // No release can commit while the test holds the catalog, so all three decide on an empty history.
        List<CompletableFuture<Release>> racing = engine.catalog().write(handle -> {
            List<CompletableFuture<Release>> started = names.stream()
                    .map(name ->
                            CompletableFuture.supplyAsync(() -> release(name, DAY), work -> new Thread(work).start()))
                    .toList();
            org.awaitility.Awaitility.await()
                    .atMost(Duration.ofSeconds(50))
                    .until(() -> engine.folder().names("releases").size() == names.size());
            return started;
        });
        assertThat(racing.stream().flatMap(release -> exported(release.join()).keySet().stream()))
                .hasSize(15)
                .doesNotHaveDuplicates();
    }
}
