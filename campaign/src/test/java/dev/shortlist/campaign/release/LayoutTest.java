package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.export.Destination;
import dev.shortlist.export.FileDestination;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest extends CampaignTest {
    private void addresses(int first, int last, String town) {
        write(
                "crm.csv",
                "customer,address,salary\n"
                        + IntStream.rangeClosed(first, last)
                                .mapToObj(id -> id + "," + id + " " + town + ",9\n")
                                .collect(joining()));
        source("crm", "{location: crm.csv, key: customer, columns: [address]}");
    }

    private void staff() {
        write("staff.csv", "cust,address\nS2,2 Head Office\nS1,1 Head Office\n");
        source("staff", "{location: staff.csv}");
    }

    @Test
    void theFileHasTheLayoutsColumnsWithTheAddressesOfTheDayOfTheExport() throws IOException {
        customers(20);
        addresses(1, 20, "Old Street");
        staff();
        campaign(
                "c",
                "top: 3, layout: {separator: '|', encoding: windows-1252, seeds: staff, columns: {KIND: {constant: '007'}, CUST: id, ADDR: crm.address, CODE: {code: {treated: T|1}}, HOME: home, RANK: rank}}");
        Release release = release("c", DAY);
        addresses(1, 19, "Müllerstraße");
        Receipt receipt = export(release, "list.csv");
        assertThat(Files.readAllLines(directory.resolve("list.csv"), Charset.forName("windows-1252")))
                .containsExactly(
                        "KIND|CUST|ADDR|CODE|HOME|RANK",
                        "007|19|19 Müllerstraße|\"T|1\"|h9|2",
                        "007|18|18 Müllerstraße|\"T|1\"|h9|3",
                        "007|S1|1 Head Office|\"T|1\"||",
                        "007|S2|2 Head Office|\"T|1\"||");
        assertThat(List.of(receipt.count(), receipt.withheld(), receipt.withoutRow(), receipt.seeds()))
                .containsExactly(2L, 1L, 1L, 2L);
        assertThat(receipt.checksum()).isEqualTo(sha256("list.csv"));
        assertThat(receipt.warnings()).singleElement().asString().contains("are blank in HOME");
        assertThat(explain(release, 20).path("rule").asText()).isEqualTo("no row in source crm");

        addresses(1, 20, "New Street");
        assertThat(rows(release)).extracting(row -> row[1]).containsExactly("19", "18", "S1", "S2");
        campaign("next", "top: 2, contact_cap: {contacts: 1, days: 7}");
        assertThat(exported(release("next", DAY.plusDays(1)))).containsOnlyKeys("20", "17");
    }

    @Test
    void aListThatCannotBeWrittenRightIsNotWrittenAndHasNotLeft() {
        customers(100);
        addresses(1, 100, "Łódź");
        campaign("c", "layout: {encoding: windows-1252, columns: {ADDR: crm.address}}");
        Release release = release("c", DAY);
        assertThatThrownBy(() -> export(release, "out/list.csv"))
                .hasMessageContainingAll("ADDR", "100 Łódź", "cannot encode");
        addresses(1, 70, "Street");
        assertThatThrownBy(() -> export(release, "out/list.csv"))
                .hasMessageContainingAll("no row for 30 of the list's 100", "--allow \"crm\"");
        write("crm.csv", "customer,address\n1,Here\n1,There\n2,Same\n2,Same\n");
        assertThatThrownBy(() -> export(release, "out/list.csv")).hasMessageContainingAll("differ for 1 of", "\"1\"");
        assertThat(directory.resolve("out")).isEmptyDirectory();
        assertThat(releases.get(release.id())).isEqualTo(release);
        assertThat(engine.folder().names(release.frozen().directory())).containsExactly("decisions");
    }

    @Test
    void aSourceThatHasShrunkSinceLastWeekWithholdsNobody() {
        customers(200);
        addresses(1, 200, "Street");
        campaign("c", "layout: {columns: {ADDR: crm.address}}");
        rows(release("c", DAY));
        addresses(1, 180, "Street");
        Release next = release("c", DAY.plusWeeks(1));
        assertThatThrownBy(() -> rows(next)).hasMessageContainingAll("has 180 rows, and had 200", "accept source crm");
        assertThat(rows(next, "crm")).hasSize(180);
    }

    @Test
    void eachOfferGetsAFileAndTheManifestVouchesForThem() throws IOException {
        customers(100);
        staff();
        String offers =
                "{segment: s, offers: {%s: {model: m, value: 2, capacity: 10}, b: {model: m, value: 1, capacity: 20}}, cells: {x: 50%%, y: 50%%}, layout: {file_per: offer, seeds: staff, columns: {CUST: key, OFFER: offer, CELL: cell, CODE: {code: {%s: A, b/x: BX, b/y: BY}}, SCORE: score}}}";
        define("c", offers.formatted("a", "a"));
        Receipt receipt = export(release("c", DAY), "outbox/week");
        assertThat(lines("outbox/week/a.csv")).hasSize(13).element(1).asString().matches("100,a,[xy],A,100.0");
        assertThat(lines("outbox/week/b.csv").subList(1, 21))
                .allMatch(line -> line.matches("([78]\\d|90),b,(x,BX|y,BY),\\1.0"));
        assertThat(lines("outbox/week/b.csv")).endsWith("S1,b,x,BX,", "S2,b,x,BX,");
        JsonNode manifest = Json.parse(Files.readAllBytes(directory.resolve("outbox/week/manifest.json")));
        assertThat(manifest.findValuesAsText("count")).containsExactly("12", "22");
        assertThat(manifest.findValuesAsText("sha256"))
                .containsExactly(sha256("outbox/week/a.csv"), sha256("outbox/week/b.csv"));
        assertThat(receipt.checksum()).isEqualTo(sha256("outbox/week/manifest.json"));

        define("c", offers.formatted("z", "z"));
        Release revised = revise("c", DAY);
        export(revised, "outbox/week");
        assertThat(directory.resolve("outbox/week").toFile().list())
                .containsExactlyInAnyOrder("z.csv", "b.csv", "manifest.json");
        Files.writeString(directory.resolve("outbox/week.xlsx"), "last week's list, which was not split");
        export(revised, "outbox/week.xlsx");
        assertThat(directory.resolve("outbox").toFile().list())
                .containsExactlyInAnyOrder("week", "week-z.xlsx", "week-b.xlsx", "week.manifest.json");
        campaign("other", "top: 1");
        assertThatThrownBy(() -> export(release("other", DAY), "outbox/week"))
                .hasMessageContaining("belongs to another list");
    }

    @Test
    void nothingIsInTheOutboxUntilTheListIsWholeAndAnOvertakenExportNeverShows() {
        customers(10);
        campaign("c", "");
        Release release = release("c", DAY);
        Destination file =
                FileDestination.at(directory.resolve("outbox/list.csv").toString(), engine.folder(), List.of());
        Destination cancelledMeanwhile = (list, gate) -> file.write(list, (written, publish) -> {
            assertThat(directory.resolve("outbox")).isEmptyDirectory();
            cancel(release.id(), Confirmation.NOT_GIVEN);
            gate.pass(written, publish);
        });
        assertThatThrownBy(() -> export(release, cancelledMeanwhile)).hasMessageContaining("it was cancelled");
        assertThat(directory.resolve("outbox")).isEmptyDirectory();
    }

    @Test
    void aSpreadsheetHoldsTextAsTextAndLongNumbersWhole() throws IOException {
        parquet(
                "data",
                "select * from values (1234567890123456789, 2.5d, '=1+1', '00123', date'2027-02-01', 9007199254740993), (7, 1d, ' <a> & b ', null, null, 5) t(id, x, note, zip, born, account)");
        scoreByX("{location: data, key: id}", "keep: [note, zip, born, account]", "");
        campaign("c", "");
        assertThat(export(release("c", DAY), "list.xlsx").checksum()).isEqualTo(sha256("list.xlsx"));
        try (ReadableWorkbook book =
                new ReadableWorkbook(directory.resolve("list.xlsx").toFile())) {
            assertThat(book.getFirstSheet().read().stream()
                            .skip(1)
                            .map(row -> row.stream()
                                    .filter(Objects::nonNull)
                                    .map(cell -> cell.getType() + " " + cell.getRawValue())
                                    .collect(joining("|"))))
                    .containsExactly(
                            "STRING 1234567890123456789|NUMBER 2.5|NUMBER 1|STRING treated|STRING =1+1|STRING 00123|NUMBER 46419.0|STRING 9007199254740993",
                            "STRING 7|NUMBER 1.0|NUMBER 2|STRING treated|STRING  <a> & b |NUMBER 5");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '~',
            value = {
                "columns: {A: crm.salary}; no column \"salary\" in source crm",
                "columns: {A: hom}; Did you mean \"home\"",
                "columns: {A: offer}; which the list does not have",
                "columns: {A: cmr.address}; There is no source \"cmr\"",
                "columns: {A: {constant: 007}}; in quotes",
                "columns: {A: {code: {x: X}}}; has no code for y",
                "columns: {A: id, a: id}; a heading of its own",
                "file_per: offer; has no offers",
                "separator: '.'; cannot be the separator"
            })
    void aMistakeInALayoutIsRefusedWhenItIsSaved(String layout, String message) {
        define("{location: data.csv, key: id}", "keep: [home]", Pmml.sumOf("x"));
        addresses(1, 1, "");
        assertThatThrownBy(() -> campaign("c", "cells: {x: 50%, y: 50%}, layout: {" + layout + "}"))
                .hasMessageContaining(message);
    }

    @Test
    void aColumnThatItsSourceLacksStopsTheReleaseAndNotOnlyTheExport() {
        customers(10);
        keyList("crm", 1);
        campaign("c", "layout: {columns: {A: crm.address}}");
        assertThatThrownBy(() -> release("c", DAY))
                .hasMessageContainingAll("The layout cannot use source crm", "no column \"address\"");
    }

    @Test
    void seedsOfAnotherTypeDoNotChangeHowCustomersValuesAreSpelled() throws IOException {
        customers(2);
        parquet("crm", "select 2L id, 5d points, timestamp '2024-01-05 10:00:00' seen");
        source("crm", "{location: crm, key: id}");
        write("staff.csv", "id,points,seen\nS1,none,never\n");
        source("staff", "{location: staff.csv}");
        campaign("c", "top: 1, layout: {seeds: staff, columns: {ID: id, POINTS: crm.points, SEEN: crm.seen}}");
        export(release("c", DAY), "list.csv");
        assertThat(lines("list.csv")).containsExactly("ID,POINTS,SEEN", "2,5,2024-01-05T10:00:00Z", "S1,none,never");
    }
}
