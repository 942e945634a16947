package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A week of four offers on real households, from one definitions file. The models' coefficients are made up. */
class CompleteJourneyTest {
    private static final Map<String, String> DEPARTMENTS =
            Map.of("bakery", "PASTRY", "meat", "MEAT", "produce", "PRODUCE", "deli", "DELI");

    private static final String WEEK = """
   sources:
     lines: {location: DATA/transactions_sample.csv, types: {transaction_timestamp: timestamp, sales_value: double}}
     products: {location: DATA/products.csv}
     sales:
       key: household_id
       query: select household_id, date(transaction_timestamp) date, department, sales_value amount from lines left join products using (product_id)
     households:
       key: household_id
       query: >
         select household_id, count_if(date >= current_date - 28) recent, sum(amount) / count(*) margin,
           count_if(department = 'PASTRY') bakery, count_if(department = 'MEAT') meat,
           count_if(department = 'PRODUCE') produce, count_if(department = 'DELI') deli
         from sales where date < current_date group by household_id
   segments:
     households: {source: households, keep: [margin]}
   models:
     bakery: {file: bakery.pmml}
     meat: {file: meat.pmml}
     produce: {file: produce.pmml}
     deli: {file: deli.pmml}
   campaigns:
     week:
       segment: households
       offers:
         bakery: {model: bakery, value: 8, cost: 0.40, capacity: 120}
         meat: {model: meat, value: 4 * margin, cost: 0.90, capacity: 15%}
         produce: {model: produce, value: 5, cost: 0.40}
         deli: {model: deli, value: 9, cost: 0.60}
       limits: [{offers: [bakery, meat], capacity: 200}]
       budget: 300
       control: 10%
   """;

    @TempDir
    Path directory;

    private static byte[] propensity(String offer) {
        return Pmml.file(
                Pmml.number(offer, "double", "") + Pmml.number("recent", "double", ""),
                "<RegressionModel functionName='regression' normalizationMethod='logit'>" + Pmml.schema(offer, "recent")
                        + "<RegressionTable intercept='-3'><NumericPredictor name='" + offer
                        + "' coefficient='0.3'/><NumericPredictor name='recent' coefficient='0.1'/></RegressionTable></RegressionModel>");
    }

    @Test
    void fourModelsGoFromOneFileToAReleasedExplainedAndReportedPlan() throws IOException {
        Path data = Corpus.shared("data/complete-journey");
        for (String offer : DEPARTMENTS.keySet()) {
            Files.write(directory.resolve(offer + ".pmml"), propensity(offer));
        }
        Files.writeString(directory.resolve("week.yaml"), WEEK.replace("DATA", data.toString()));
        Cli cli = new Cli(directory.resolve("workspace"));
        cli.json("apply", directory.resolve("week.yaml"));
        assertThat(cli.json(
                                "score",
                                "--segment",
                                "households",
                                "--model",
                                "bakery",
                                "--model",
                                "meat",
                                "--model",
                                "produce",
                                "--model",
                                "deli")
                        .path("runs"))
                .hasSize(4);
        JsonNode release = cli.json("release", "week", "--date", "2017-11-30", "--out", directory.resolve("week.csv"));
        Map<String, List<Map<String, String>>> byOffer = Corpus.table(directory.resolve("week.csv")).stream()
                .collect(Collectors.groupingBy(row -> row.get("offer")));
        assertThat(byOffer).containsOnlyKeys(DEPARTMENTS.keySet());
        assertThat(byOffer.get("bakery").size() + byOffer.get("meat").size()).isLessThanOrEqualTo(200);
        assertThat(40 * (byOffer.get("bakery").size() + byOffer.get("produce").size())
                        + 90 * byOffer.get("meat").size()
                        + 60 * byOffer.get("deli").size())
                .isBetween(29_900, 30_000);
        assertThat(release.path("expected_profit").asDouble())
                .isGreaterThan(release.path("written_order_profit").asDouble())
                .isGreaterThan(0.999 * release.path("bound").asDouble());
        assertThat(cli.run("explain", 1, byOffer.get("deli").get(0).get("household_id"))
                        .out())
                .contains("was selected for deli", "Expected profit: bakery ");
        Set<String> buyers = Corpus.table(data.resolve("transactions_sample.csv")).stream()
                .filter(line -> line.get("transaction_timestamp").matches("2017-12-0[1-7].*"))
                .map(line -> line.get("household_id"))
                .collect(Collectors.toSet());
        cli.json("report", 1, "--outcomes", "sales", "--days", 7)
                .path("offers")
                .forEach(offer -> assertThat(offer.at("/treated/responders").asLong())
                        .isPositive()
                        .isEqualTo(byOffer.get(offer.path("offer").asText()).stream()
                                .filter(row -> buyers.contains(row.get("household_id")))
                                .count()));
        assertThat(cli.run("show", "report", 1).out()).contains("Offer meat", "expected profit");
        cli.json("score", "--segment", "households", "--model", "meat", "--as-of", "2017-11-30");
        assertThat(cli.json(
                                "evaluate",
                                5,
                                "--outcomes",
                                "sales",
                                "--response",
                                "department = 'MEAT' and date > date '2017-11-30'")
                        .path("auc")
                        .asDouble())
                .isGreaterThan(0.5);
        assertThat(cli.json("preview", "week").at("/offers/meat/run").asInt()).isEqualTo(2);
    }
}
