package dev.shortlist.model;

import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import com.google.common.math.StatsAccumulator;
import com.google.common.primitives.Ints;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Explains a score: divides the difference between a row's score and a background sample's mean score among the inputs.
 * Not thread-safe.
 *
 * <p>These are interventional Shapley values. A coalition of inputs is worth the mean score of the sample's rows with
 * just those inputs taken from the explained row, so the model is only ever asked for scores. With up to 12 inputs,
 * every coalition is scored. With more, inputs join one at a time in seeded random permutations, each also reversed.
 * The steps of each permutation add up to the whole difference, so the estimates do too.
 */
public final class Shapley {
    private static final int MOST_EXACT = 12;

    /** The approximate number of rows to score for one sampled explanation. */
    private static final int SAMPLED_ROWS = 80_000;

    private static final int FEWEST_PAIRS = 2;
    private static final int MOST_PAIRS = 32;
    private static final int BATCH_ROWS = 1024;
    private static final TextFormat FORMAT = new TextFormat(List.of(), DecimalMark.POINT, null);

    /**
     * @param value the input's value: a Double for a number, otherwise text, or null if the value is missing
     * @param standardError the standard error of the contribution for this background sample; 0 if the result is exact
     */
    public record Contribution(String input, @Nullable Object value, double contribution, double standardError) {}

    /**
     * @param contributions sorted by absolute size, largest first
     * @param sample the number of background rows used; a row is skipped if any mix of it with the explained row has no
     *     score
     */
    public record Attribution(
            double score, double baseline, List<Contribution> contributions, boolean exact, int sample) {}

    /** Tells whether a numbered coalition (subset of inputs) contains an input. {@code place} indexes the inputs in which the explained and background rows differ. */
    private interface Coalitions {
        boolean has(int coalition, int place);
    }

    /** The contributions of the inputs, measured against one background row. */
    private record Shares(double baseline, double[] contributions, double[] variances) {}

    private final List<Input> inputs;
    private final List<String> names;

    /** For each input, the index of its name in {@code names}. Names can repeat, because several models of a formula may read the same field. */
    private final int[] nameOf;

    private final List<List<@Nullable String>> sample;

    /** Holds the background sample's rows, followed by the row being explained. */
    private final Batch known;

    private final Batch mixed;

    /** @param sample the background rows, each in the form that {@link Batch#inputsOf} returns */
    public Shapley(Scorer scorer, List<List<@Nullable String>> sample) {
        inputs = scorer.inputs();
        names = inputs.stream().map(Input::name).distinct().toList();
        Map<String, Integer> places =
                IntStream.range(0, names.size()).boxed().collect(Collectors.toMap(names::get, place -> place));
        nameOf = inputs.stream()
                .mapToInt(input -> requireNonNull(places.get(input.name())))
                .toArray();
        this.sample = sample;
        known = scorer.newBatch(FORMAT, sample.size() + 1);
        mixed = scorer.newBatch(FORMAT, inputs.size() > 500 ? BATCH_ROWS / 4 : BATCH_ROWS);
        IntStream.range(0, sample.size()).forEach(row -> fill(row, sample.get(row)));
    }

    /** Explains a row's score. Returns empty if every background row, when mixed with this row, gives some row that the model cannot score. */
    public Optional<Attribution> explain(List<@Nullable String> row) {
        int pairs = SAMPLED_ROWS / Math.max(1, 2 * sample.size() * (names.size() + 1));
        return attribute(row, names.size() <= MOST_EXACT ? 0 : Math.max(FEWEST_PAIRS, Math.min(MOST_PAIRS, pairs)));
    }

    /** Explains a row's score from only two pairs of permutations. The estimate is fast but noisy, and is meant for averaging over many rows. */
    public Optional<Attribution> explainRoughly(List<@Nullable String> row) {
        return attribute(row, FEWEST_PAIRS);
    }

    /** @param pairs how many permutations to draw, each with its reverse, for each background row; 0 scores every coalition */
    private Optional<Attribution> attribute(List<@Nullable String> row, int pairs) {
        fill(sample.size(), row);
        double[] sums = new double[names.size()];
        double[] variances = new double[names.size()];
        double baseline = 0;
        int used = 0;
        for (int other = 0; other < sample.size(); other++) {
            List<@Nullable String> theirs = sample.get(other);
            int[] differing = IntStream.range(0, inputs.size())
                    .filter(input -> !Objects.equals(row.get(input), theirs.get(input)))
                    .map(input -> nameOf[input])
                    .distinct()
                    .toArray();
            Shares shares = pairs == 0 ? exactly(other, differing) : sampled(other, differing, pairs);
            if (Double.isFinite(
                    shares.baseline + Arrays.stream(shares.contributions).sum())) {
                used++;
                baseline += shares.baseline;
                for (int place = 0; place < differing.length; place++) {
                    sums[differing[place]] += shares.contributions[place];
                    variances[differing[place]] += shares.variances[place];
                }
            }
        }
        int count = used;
        double score = scores(sample.size(), new int[0], 1, (coalition, place) -> true)[0];
        if (count == 0) {
            return Optional.empty();
        }
        List<Contribution> contributions = IntStream.range(0, names.size())
                .mapToObj(name -> new Contribution(
                        names.get(name), valueOf(row, name), sums[name] / count, Math.sqrt(variances[name]) / count))
                .sorted(Comparator.comparingDouble(each -> -Math.abs(each.contribution)))
                .toList();
        return Optional.of(new Attribution(score, baseline / count, contributions, pairs == 0, count));
    }

    private Shares exactly(int other, int[] differing) {
        int size = differing.length;
        double[] scores = scores(other, differing, 1 << size, (coalition, place) -> (coalition >> place & 1) == 1);
        // The Shapley weights: the share of permutations in which an input joins a given coalition of each size.
        double[] weights = IntStream.range(0, size)
                .mapToDouble(members -> 1.0 / size / IntMath.binomial(size - 1, members))
                .toArray();
        double[] contributions = new double[size];
        for (int coalition = 0; coalition < scores.length; coalition++) {
            for (int place = 0; place < size; place++) {
                if ((coalition >> place & 1) == 0) {
                    contributions[place] +=
                            weights[Integer.bitCount(coalition)] * (scores[coalition | 1 << place] - scores[coalition]);
                }
            }
        }
        return new Shares(scores[0], contributions, new double[size]);
    }

    private Shares sampled(int other, int[] differing, int pairs) {
        int size = differing.length;
        Random random = new Random(new SplittableRandom(other).nextLong());
        // For each permutation, the step at which each input joins the coalition.
        int[][] joins = new int[2 * pairs][];
        for (int pair = 0; pair < pairs; pair++) {
            int[] steps = IntStream.range(0, size).toArray();
            Collections.shuffle(Ints.asList(steps), random);
            joins[2 * pair] = steps;
            joins[2 * pair + 1] =
                    Arrays.stream(steps).map(step -> size - 1 - step).toArray();
        }
        double[] scores = scores(
                other,
                differing,
                joins.length * (size + 1),
                (coalition, place) -> joins[coalition / (size + 1)][place] < coalition % (size + 1));
        double[] contributions = new double[size];
        double[] variances = new double[size];
        for (int place = 0; place < size; place++) {
            StatsAccumulator ofPairs = new StatsAccumulator();
            for (int order = 0; order < joins.length; order += 2) {
                int forward = order * (size + 1) + joins[order][place];
                int backward = (order + 1) * (size + 1) + joins[order + 1][place];
                ofPairs.add((scores[forward + 1] - scores[forward] + (scores[backward + 1] - scores[backward])) / 2);
            }
            contributions[place] = ofPairs.mean();
            variances[place] = ofPairs.sampleVariance() / pairs;
        }
        return new Shares(scores[0], contributions, variances);
    }

    /** Scores row {@code other} once for each coalition, with the coalition's inputs taken from the explained row. A rejected mix scores NaN. */
    private double[] scores(int other, int[] differing, int count, Coalitions coalitions) {
        int[] placeOf = new int[names.size()];
        Arrays.fill(placeOf, -1);
        IntStream.range(0, differing.length).forEach(place -> placeOf[differing[place]] = place);
        double[] scores = new double[count];
        for (int first = 0; first < count; first += mixed.capacity()) {
            int rows = Math.min(mixed.capacity(), count - first);
            for (int input = 0; input < inputs.size(); input++) {
                int place = placeOf[nameOf[input]];
                for (int row = 0; row < rows; row++) {
                    int source = place >= 0 && coalitions.has(first + row, place) ? sample.size() : other;
                    mixed.copy(input, row, known, source);
                }
            }
            mixed.score(rows);
            for (int row = 0; row < rows; row++) {
                scores[first + row] = mixed.rejectOf(row) == null ? mixed.scoreOf(row) : Double.NaN;
            }
            mixed.clear();
        }
        return scores;
    }

    private void fill(int row, List<@Nullable String> cells) {
        for (int input = 0; input < inputs.size(); input++) {
            String cell = cells.get(input);
            if (cell == null) {
                known.column(input).setMissing(row);
            } else if (inputs.get(input).type().isNumber()) {
                known.column(input).setDouble(row, Double.parseDouble(cell));
            } else {
                known.column(input).setText(row, cell);
            }
        }
    }

    private @Nullable Object valueOf(List<@Nullable String> row, int name) {
        int input = Ints.indexOf(nameOf, name);
        String cell = row.get(input);
        return cell != null && inputs.get(input).type().isNumber() ? (Object) Double.valueOf(cell) : cell;
    }
}
