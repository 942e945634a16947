package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.List;

/** Propagates errors from values that JPMML computes even when they are unused. An error in such a value fails the row; a missing value does not. */
final class Failures {
    private Failures() {}

    /** Returns conditions for {@link Terms#guard} that lack a value only in rows where one of the given columns has an error. */
    static List<Term> of(List<Term> terms) {
        return terms.stream()
                .filter(Term::mayFail)
                .map(term -> Terms.orElse(term, 0))
                .toList();
    }
}
