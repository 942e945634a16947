package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.kernel.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.scorecard.Attribute;
import org.dmg.pmml.scorecard.Characteristic;
import org.dmg.pmml.scorecard.ComplexPartialScore;
import org.dmg.pmml.scorecard.Scorecard;

/** Compiles a Scorecard's score: each characteristic is a small tree. */
final class Scorecards {
    private Scorecards() {}

    static Prediction compile(Scorecard model, Scope scope) {
        List<Term> points =
                new ArrayList<>(List.of(Terms.constant(model.getInitialScore().doubleValue())));
        for (Characteristic characteristic : model.requireCharacteristics()) {
            List<Attribute> attributes = characteristic.requireAttributes();
            Tree tree = new Decisions(scope)
                    .firstTrue(
                            attributes.stream().map(Attribute::requirePredicate).toList());
            Term position = tree.valued(
                    IntStream.range(0, attributes.size()).asDoubleStream().toArray(), Absent.FAILED);
            points.add(Terms.choose(
                    position,
                    attributes.stream()
                            .map(attribute -> points(attribute, scope))
                            .toList()));
        }
        return Rescaling.regression(Terms.sum(points, scope.precision, Terms.Absence.FIRST), model, scope);
    }

    private static Term points(Attribute attribute, Scope scope) {
        ComplexPartialScore formula = attribute.getComplexPartialScore();
        return formula == null
                ? Terms.constant(attribute.requirePartialScore().doubleValue())
                : Terms.orElse(
                        scope.expressions()
                                .compile(formula.requireExpression(), DataType.DOUBLE)
                                .term(),
                        Absent.FAILED);
    }
}
