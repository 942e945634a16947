package dev.shortlist.model.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The oracle follows each row down a tree of the test's own. */
class ForestTest {
    private static final int FIELDS = 6;
    private static final int CAPACITY = 1100;

    /** @param field negative for a leaf */
    private record Node(
            int field, double low, double high, boolean missingInside, Node inside, Node outside, int leaf) {
        int leafOf(double[][] columns, int row) {
            if (field < 0) {
                return leaf;
            }
            double value = columns[field][row];
            return ((Double.isNaN(value) ? missingInside : low <= value && value < high) ? inside : outside)
                    .leafOf(columns, row);
        }

        Branch lowered(List<Term> inputs) {
            if (field < 0) {
                return new Branch.Leaf(Tree.FIRST_LEAF + leaf);
            }
            Branch yes = inside.lowered(inputs);
            Branch no = outside.lowered(inputs);
            return Branch.split(
                    inputs.get(field),
                    Ranges.atLeast(low).minus(Ranges.atLeast(high)),
                    yes,
                    no,
                    missingInside ? yes : no);
        }
    }

    /** @param evenness 1 for a full tree, and 0 for a chain */
    private static Node grow(Random random, int from, int to, double evenness) {
        if (to - from == 1) {
            return new Node(-1, 0, 0, false, null, null, from);
        }
        int field = random.nextInt(FIELDS);
        int middle = random.nextDouble() < evenness ? (from + to) / 2 : from + 1;
        // The test for a lone leaf is seldom true, so that rows reach the end of a chain.
        double low = value(random, field) + (middle == from + 1 ? 2 * (1 - evenness) : 0);
        return new Node(
                field,
                low,
                random.nextInt(4) == 0 ? low + 1 : Double.MAX_VALUE,
                random.nextInt(FIELDS) < field,
                grow(random, from, middle, evenness),
                grow(random, middle, to, evenness),
                -1);
    }

    private static double value(Random random, int field) {
        double normal = random.nextGaussian();
        return field == 0 ? Math.rint(2 * normal) + 0.0 : field == 1 ? Math.exp(3 * normal) : normal;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 8, 9, 31, 64, 65, 100, 150, 256, 3000})
    void treesOfEveryShapeAddUpAsRowByRow(int leaves) {
        Random random = new Random(leaves);
        List<Term> inputs =
                IntStream.range(0, FIELDS).<Term>mapToObj(Term.Input::new).toList();
        for (double evenness : new double[] {1, 0.7, leaves > 1000 ? 0.3 : 0}) {
            List<Node> trees = IntStream.range(0, 11)
                    .mapToObj(tree -> grow(random, 0, tree == 5 ? 400 : leaves, evenness))
                    .toList();
            List<double[]> values = trees.stream()
                    .map(tree -> random.doubles(Math.max(400, leaves)).toArray())
                    .toList();
            List<Term> parts = IntStream.range(0, trees.size())
                    .mapToObj(
                            tree -> new Tree(trees.get(tree).lowered(inputs)).valued(values.get(tree), Absent.MISSING))
                    .toList();
            double[][] columns = new double[FIELDS][CAPACITY];
            Kernel.Bound kernel = new Kernel(List.of(
                            Terms.sum(parts, Precision.DOUBLE, Terms.Absence.FIRST),
                            Terms.sum(parts, Precision.FLOAT, Terms.Absence.FIRST)))
                    .bind(columns, new Object[FIELDS][CAPACITY], CAPACITY);
            for (int rows : new int[] {CAPACITY, 3, 65, 512}) {
                IntStream.range(0, FIELDS)
                        .forEach(field -> Arrays.setAll(
                                columns[field], row -> random.nextInt(20) == 0 ? Double.NaN : value(random, field)));
                kernel.run(rows);
                double[] inDoubles = new double[rows];
                double[] inFloats = new double[rows];
                for (int row = 0; row < rows; row++) {
                    for (int tree = 0; tree < trees.size(); tree++) {
                        double value = values.get(tree)[trees.get(tree).leafOf(columns, row)];
                        inDoubles[row] += value;
                        inFloats[row] = (float) inFloats[row] + (float) value;
                    }
                }
                assertThat(Arrays.copyOf(kernel.results().get(0), rows)).isEqualTo(inDoubles);
                assertThat(Arrays.copyOf(kernel.results().get(1), rows)).isEqualTo(inFloats);
            }
        }
    }
}
