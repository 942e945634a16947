package dev.shortlist.campaign.allocation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CutTest extends EngineTest {
    @Test
    void exactlyThatManyAreTakenAndTheTiesAreCounted() {
        Random random = new Random(3);
        List<Integer> values =
                random.ints(700, 0, 12).map(value -> value * value / 9).boxed().toList();
        write("data.csv", "x\n" + values.stream().map(String::valueOf).collect(joining("\n")));
        Scores scores = scoreByX("{location: data.csv}", "", "").scores(engine.folder());
        List<Integer> sorted = values.stream().sorted(Comparator.reverseOrder()).toList();
        for (int wanted : new int[] {1, 2, 59, 210, 699, 700, 900}) {
            int selected = Math.min(wanted, 700);
            Integer cutoff = sorted.get(selected - 1);
            assertThat(Cut.top(scores, Portion.parse(Integer.toString(wanted))))
                    .isEqualTo(new Cut(
                            wanted,
                            selected,
                            cutoff,
                            new Waterfall.Ties(
                                    Collections.frequency(sorted, cutoff),
                                    Collections.frequency(sorted.subList(0, selected), cutoff))));
        }
    }
}
