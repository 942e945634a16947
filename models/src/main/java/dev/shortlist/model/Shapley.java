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
 * Shares the distance between a row's score and the mean score of a sample out among the inputs. For one thread.
 *
 * <p>These are interventional Shapley values. A coalition of inputs is worth the mean score of the sample's rows with
 * just those inputs taken from the explained row, so the model is only ever asked for scores. With few inputs, every
 * coalition is scored. With more, inputs join one at a time in seeded random orders, each order also reversed; every
 * order's steps add up to the whole distance, so the estimates do too.
 */
public final class Shapley {
    private static final int MOST_EXACT = 12;

    /** About how many rows are scored for an estimate. */
    private static final int SAMPLED_ROWS = 80_000;

    private static final int FEWEST_PAIRS = 2;
    private static final int MOST_PAIRS = 32;
    private static final int BATCH_ROWS = 1024;
    private static final TextFormat FORMAT = new TextFormat(List.of(), DecimalMark.POINT, null);

    /**
     * @param value a Double for a number, and otherwise text; null if it is missing
     * @param standardError of the estimate, against this sample; 0 if it is exact
     */
    public record Contribution(String input, @Nullable Object value, double contribution, double standardError) {}

    /**
     * @param contributions the largest first
     * @param sample how many of the sample's rows it is against: those for which every mix with the explained row has a score
     */
    public record Attribution(
            double score, double baseline, List<Contribution> contributions, boolean exact, int sample) {}

    /** Whether a coalition, by its number, has an input, by its place among those that differ. */
    private interface Coalitions {
        boolean has(int coalition, int place);
    }

    /** Against one row of the sample. */
    private record Shares(double baseline, double[] contributions, double[] variances) {}

    private final List<Input> inputs;
    private final List<String> names;

    /** By input, the place of its name. A formula has an input for each of its parts that reads a name. */
    private final int[] nameOf;

    private final List<List<@Nullable String>> sample;

    /** The sample's rows, and last the explained one. */
    private final Batch known;

    private final Batch mixed;

    /** @param sample rows as {@link Batch#inputsOf} gives them */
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

    /** Empty if no row of the sample can be mixed with this one, as where the model gives no score between them. */
    public Optional<Attribution> explain(List<@Nullable String> row) {
        int pairs = SAMPLED_ROWS / Math.max(1, 2 * sample.size() * (names.size() + 1));
        return attribute(row, names.size() <= MOST_EXACT ? 0 : Math.max(FEWEST_PAIRS, Math.min(MOST_PAIRS, pairs)));
    }

    /** The quickest estimate, for averaging over many rows. */
    public Optional<Attribution> explainRoughly(List<@Nullable String> row) {
        return attribute(row, FEWEST_PAIRS);
    }

    /** @param pairs how many orders to draw for each row of the sample; 0 for every coalition */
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
        return count == 0
                ? Optional.empty()
                : Optional.of(new Attribution(
                        score,
                        baseline / count,
                        IntStream.range(0, names.size())
                                .mapToObj(name -> new Contribution(
                                        names.get(name),
                                        valueOf(row, name),
                                        sums[name] / count,
                                        Math.sqrt(variances[name]) / count))
                                .sorted(Comparator.comparingDouble(each -> -Math.abs(each.contribution)))
                                .toList(),
                        pairs == 0,
                        count));
    }

    private Shares exactly(int other, int[] differing) {
        int size = differing.length;
        double[] scores = scores(other, differing, 1 << size, (coalition, place) -> (coalition >> place & 1) == 1);
        // The share of all orders in which an input joins one given coalition of so many.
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
        // By order, the step at which each input joins.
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

    /** Of a known row with each coalition's inputs taken from the explained one; NaN where the model gives none. */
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
                    mixed.copy(
                            input,
                            row,
                            known,
                            place >= 0 && coalitions.has(first + row, place) ? sample.size() : other);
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
