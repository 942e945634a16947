package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.model.Pmml;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The console offers only what a role may do, and its answers say what to do next. */
class ConsoleGuidanceTest extends ServedTest {
    private static String page(Client as, String path) {
        return as.page(path, as.cookie()).body();
    }

    private static String post(Client as, String path, String form) {
        return as.post(path, form, as.cookie()).body();
    }

    private static void upload(Client as, String name, String csv) {
        as.send("PUT", "/api/sources/" + name + "?key=id", csv, "Content-Type", "text/csv")
                .json(201);
    }

    /** Returns, for each Evaluate form of a page, its outcome sources, then + if it sums a column, then the runs to compare with. */
    private static List<String> evaluateForms(String html) {
        return Pattern.compile("(?s)/evaluations\">.*?</form>")
                .matcher(html)
                .results()
                .map(form -> Pattern.compile("<option value=\"(\\w+)\"|name=\"value\"")
                        .matcher(form.group())
                        .results()
                        .map(found -> found.group(1) == null ? "+" : found.group(1))
                        .collect(joining(" ")))
                .toList();
    }

    @Test
    void aModelerIsOfferedOnlyTheStepsAndEvaluationsThatTheyMayTake() {
        assertThat(page(modeler, "/")).contains("Start a run").doesNotContain("Plan a campaign", "Release it");
        assertThat(page(analyst, "/")).contains("Plan a campaign", "Release it");
        firstRun();
        upload(modeler, "own", CUSTOMERS);
        modeler.send("PUT", "/api/segments/own", "{'source': 'own'}").json(201);
        cli.json("score", "--segment", "own", "--model", "x");
        cli.json("score", "--segment", "own", "--model", "x");

        assertThat(evaluateForms(page(analyst, "/runs/2"))).containsExactly("own x + 3");
        assertThat(evaluateForms(page(modeler, "/runs/1"))).containsExactly("x");
        assertThat(evaluateForms(page(modeler, "/runs/2"))).containsExactly("x 3", "own + 3");

        assertThat(post(analyst, "/runs/2/evaluations", "outcomes=own&cost=1"))
                .contains("\"field\":\"response_value\",\"message\":\"Profit needs both");
        post(analyst, "/runs/2/evaluations", "outcomes=own&response=id<100&cost=1&response_value=5&against=3");
        assertThat(page(analyst, "/evaluations/1"))
                .contains(
                        "KS of x@1, run 2",
                        "KS of x@1, run 3",
                        "Best depth of x@1, run 3",
                        "Best profit of x@1, run 2");
        assertThat(post(analyst, "/runs/2/profile", "top=10")).contains("kept no columns", "href=\"/segments/own\"");
        assertThat(post(analyst, "/runs/1/profile", "top=10")).doesNotContain("kept no columns");
    }

    @Test
    void aCountGivesAnExampleOfWhatItCannotReadOrMissesByLetterCase() {
        upload(analyst, "people", "id,gender,score\n1,F,1\n2,M,2\n3,F,3\n");
        UnaryOperator<String> count =
                where -> post(analyst, "/sources/people/count", "where=" + URLEncoder.encode(where, UTF_8));

        assertThat(count.apply("gender > 5")).contains("For example, gender", "F");
        for (String where : List.of("gender <> 'f'", "gender in ('M', 'f')", "gender = 'f'")) {
            assertThat(count.apply(where)).as(where).contains("exact letter case", "the source has");
        }
        for (String where : List.of("gender <> 'F'", "lower(gender) = 'f'")) {
            assertThat(count.apply(where)).as(where).doesNotContain("letter case");
        }
        assertThat(post(analyst, "/sources/people/count?all=true", "")).contains("It has 3 rows.");
        assertThat(post(analyst, "/segments", "name=s&source=people&keep[]=score"))
                .contains("\"field\":\"keep\"", "of its own");
    }

    @Test
    void aWrongKeyIsMarkedOnItsFieldAndEveryColumnIsListedOnce() {
        String header =
                IntStream.range(0, 40).mapToObj(column -> "column" + column).collect(joining(","));
        String csv = header + "\n" + ("1,".repeat(39) + "1\n").repeat(2);

        assertThat(post(analyst, "/sources?name=wide&key=nope", csv)).contains("\"field\":\"key\"", "column39");
        assertThat(post(analyst, "/sources?name=wide&key=column0", csv))
                .contains("\"field\":\"key\"", "occurs 2 times", "[\"unscored\"]");
        post(analyst, "/sources?name=wide&key=column0&unscored=true", csv);
        assertThat(page(analyst, "/sources/wide")).containsPattern("name=\"unscored\"[^>]*checked");

        modeler.send("POST", "/api/models/m/versions", Pmml.sumOf("age", "tenure", "visits"))
                .json(201);
        analyst.send("PUT", "/api/segments/wide", "{'source': 'wide'}").json(201);
        assertThat(post(analyst, "/runs", "segment=wide&model=m"))
                .contains("visits")
                .containsOnlyOnce("column39");
    }
}
