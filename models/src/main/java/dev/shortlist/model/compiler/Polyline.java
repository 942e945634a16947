package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Precision;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dmg.pmml.LinearNorm;
import org.dmg.pmml.NormContinuous;

/** The piecewise linear function of a NormContinuous element, or the inverse of that function. */
final class Polyline {
    private final double[] from;
    private final double[] to;
    private final Precision precision;

    Polyline(
            NormContinuous norm,
            Function<LinearNorm, Number> input,
            Function<LinearNorm, Number> output,
            Precision precision) {
        this.precision = precision;
        from = norm.requireLinearNorms().stream()
                .mapToDouble(point -> precision.round(input.apply(point).doubleValue()))
                .toArray();
        to = norm.requireLinearNorms().stream()
                .mapToDouble(point -> precision.round(output.apply(point).doubleValue()))
                .toArray();
        if (from.length < 2 || IntStream.range(1, from.length).anyMatch(i -> from[i - 1] >= from[i])) {
            throw new Unsupported("LinearNorm points that are not in ascending order", norm);
        }
    }

    boolean covers(double value) {
        return value >= from[0] && value <= from[from.length - 1];
    }

    double nearestEnd(double value) {
        return to[value < from[0] ? 0 : to.length - 1];
    }

    /** Interpolates at {@code value}. Outside the range of the points, extrapolates along the first or last line segment. */
    double at(double value) {
        // At a breakpoint the two line segments can round differently. Binary search picks the one that JPMML does.
        int low = 0;
        int high = from.length - 1;
        int piece = value < from[0] ? 0 : from.length - 2;
        while (covers(value) && low <= high) {
            piece = Math.min((low + high) >>> 1, from.length - 2);
            if (value < from[piece]) {
                high = piece - 1;
            } else if (value > from[piece + 1]) {
                low = piece + 1;
            } else {
                break;
            }
        }
        double share =
                precision.round(precision.round(value - from[piece]) / precision.round(from[piece + 1] - from[piece]));
        return precision.round(to[piece] + precision.round(share * precision.round(to[piece + 1] - to[piece])));
    }
}
