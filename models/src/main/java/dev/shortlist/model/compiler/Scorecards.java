package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.ArrayList;
import java.util.List;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Predicate;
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
            List<Predicate> predicates =
                    attributes.stream().map(Attribute::requirePredicate).toList();
            Term position = new Decisions(scope).positionOfFirstTrue(predicates, Absent.FAILED);
            List<Term> options = attributes.stream()
                    .map(attribute -> points(attribute, scope))
                    .toList();
            points.add(Terms.choose(position, options));
        }
        return Rescaling.regression(Terms.sum(points, scope.precision, Terms.Absence.FIRST), model, scope);
    }

    private static Term points(Attribute attribute, Scope scope) {
        ComplexPartialScore formula = attribute.getComplexPartialScore();
        if (formula == null) {
            return Terms.constant(attribute.requirePartialScore().doubleValue());
        }
        Typed points = scope.expressions().compile(formula.requireExpression(), DataType.DOUBLE);
        return Terms.orElse(points.term(), Absent.FAILED);
    }
}
