package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dmg.pmml.CityBlock;
import org.dmg.pmml.ComparisonMeasure;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Euclidean;
import org.dmg.pmml.Measure;
import org.dmg.pmml.Minkowski;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.SquaredEuclidean;
import org.dmg.pmml.clustering.Cluster;
import org.dmg.pmml.clustering.ClusteringField;
import org.dmg.pmml.clustering.ClusteringModel;
import org.jpmml.evaluator.ArrayUtil;

/** Compiles a centre-based ClusteringModel, such as k-means. The nearest cluster wins, and a tie goes to the first cluster. */
final class Clusters {
    /** A distance metric: raise each difference to {@code power}, sum them, and take the {@code root}. Euclidean distance is (2, 2). */
    private record Metric(double power, double root) {}

    private Clusters() {}

    static Prediction compile(ClusteringModel model, Scope scope) {
        List<ClusteringField> fields = model.requireClusteringFields().stream()
                .filter(field -> field.getCenterField() == ClusteringField.CenterField.TRUE)
                .toList();
        ComparisonMeasure measure = model.requireComparisonMeasure();
        if (scope.precision != Precision.DOUBLE || model.getMissingValueWeights() != null) {
            throw new Unsupported("this comparison measure", measure);
        }
        Metric metric = metricOf(measure.requireMeasure());
        double[] weights = fields.stream()
                .mapToDouble(field -> field.getFieldWeight().doubleValue())
                .toArray();
        Map<Double, Term> distances = new LinkedHashMap<>();
        for (Cluster cluster : model.requireClusters()) {
            double[] centre = Doubles.toArray(ArrayUtil.asNumberList(cluster.requireArray()));
            if (centre.length != weights.length) {
                throw new Unsupported(cluster);
            }
            List<Term> differences = IntStream.range(0, centre.length)
                    .mapToObj(i -> difference(fields.get(i), measure, centre[i], scope))
                    .toList();
            String id = requireNonNullElse(cluster.getId(), Integer.toString(distances.size() + 1));
            Term distance = Terms.rowwise(differences, row -> distance(row, weights, metric));
            distances.put(scope.vocabulary.require(DataType.STRING, id), distance);
        }
        Map<Double, Term> closeness =
                new LinkedHashMap<>(Maps.transformValues(distances, distance -> Terms.map(distance, value -> -value)));
        Prediction nearest = Prediction.of(closeness, scope);
        return new Prediction(new Typed(nearest.value().term(), DataType.STRING), nearest.presence(), distances);
    }

    /** Maps a clustering's output feature to the classifier's equivalent: a cluster id to the predicted value, and an affinity to the probability. */
    static ResultFeature meaning(OutputField field) {
        ResultFeature feature = field.getResultFeature();
        if (field.getRank() != 1) {
            throw new Unsupported("a rank", field);
        }
        return switch (feature) {
            case CLUSTER_ID, ENTITY_ID -> ResultFeature.PREDICTED_VALUE;
            case AFFINITY, CLUSTER_AFFINITY, ENTITY_AFFINITY -> ResultFeature.PROBABILITY;
            default -> feature;
        };
    }

    private static Term difference(ClusteringField field, ComparisonMeasure measure, double centre, Scope scope) {
        return switch (requireNonNullElse(field.getCompareFunction(), measure.getCompareFunction())) {
            case ABS_DIFF -> Terms.map(scope.number(field.requireField()), value -> Math.abs(value - centre));
            case DELTA -> {
                Typed category = scope.field(field.requireField());
                yield scope.expressions().lookUp(category, List.of(centre), new double[] {0}, 1, Absent.MISSING);
            }
            default -> throw new Unsupported("this comparison measure", field);
        };
    }

    private static Metric metricOf(Measure measure) {
        if (measure instanceof Minkowski minkowski) {
            double power = minkowski.requirePParameter().doubleValue();
            return new Metric(power, power);
        } else if (measure instanceof Euclidean || measure instanceof SquaredEuclidean) {
            return new Metric(2, measure instanceof Euclidean ? 2 : 1);
        } else if (measure instanceof CityBlock) {
            return new Metric(1, 1);
        }
        throw new Unsupported(measure);
    }

    /** Returns the distance to a centre. If some fields are missing, the sum is scaled up by (all fields / fields present). */
    private static double distance(double[] row, double[] weights, Metric metric) {
        double sum = 0;
        int present = 0;
        for (int i = 0; i < row.length; i++) {
            if (Absent.isFailed(row[i])) {
                return row[i];
            } else if (!Double.isNaN(row[i])) {
                sum += weights[i] * (metric.power == 2 ? row[i] * row[i] : Math.pow(row[i], metric.power));
                present++;
            }
        }
        double total = sum * ((double) row.length / present);
        return Absent.checked(metric.root == 1 ? total : Math.pow(total, 1 / metric.root));
    }
}
