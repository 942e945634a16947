package dev.shortlist.model.compiler;

import com.google.common.primitives.Doubles;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.ArrayList;
import java.util.List;

/** Collects the terms and weights of a dot product. */
final class Addends {
    private final Precision precision;
    private final List<Term> terms = new ArrayList<>();
    private final List<Number> weights = new ArrayList<>();

    Addends(Precision precision) {
        this.precision = precision;
    }

    void add(Term term, Number weight) {
        terms.add(term);
        weights.add(weight);
    }

    Term sum() {
        return Terms.weightedSum(terms, Doubles.toArray(weights), precision);
    }
}
