package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.List;

/** For values that JPMML computes whether or not they are used: their errors count, and their missing values do not. */
final class Failures {
    private Failures() {}

    /** Conditions for {@link Terms#guard} that are absent just where one of the terms has failed. */
    static List<Term> of(List<Term> terms) {
        return terms.stream()
                .filter(Term::mayFail)
                .map(term -> Terms.orElse(term, 0))
                .toList();
    }
}
