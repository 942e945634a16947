package dev.shortlist.model.compiler;

import com.google.common.collect.Sets;
import dev.shortlist.model.kernel.Ranges;
import dev.shortlist.model.kernel.Term;
import java.util.Set;
import org.dmg.pmml.DataType;
import org.dmg.pmml.OpType;
import org.jspecify.annotations.Nullable;

/** A computed column (term) with its PMML data type, its op type, and the traits that are known at compile time. */
record Typed(Term term, DataType type, OpType opType, Set<Trait> traits) {
    enum Trait {
        /** The column can hold text that the model never mentions. All such text shares one code. */
        OPEN,
        /** The column can hold an invalid value that was let through. JPMML marks such a value, and refuses it as a function's result. */
        TAINTED,
        /** The type of the number differs from row to row. */
        MIXED
    }

    Typed(Term term, DataType type) {
        this(
                term,
                type,
                type == DataType.STRING || type == DataType.BOOLEAN ? OpType.CATEGORICAL : OpType.CONTINUOUS,
                Set.of());
    }

    Typed with(Term other) {
        return new Typed(other, type, opType, traits);
    }

    Typed as(@Nullable OpType other) {
        return other == null ? this : new Typed(term, type, other, traits);
    }

    Typed alsoOf(Set<Trait> more) {
        return new Typed(term, type, opType, Set.copyOf(Sets.union(traits, more)));
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    boolean isNumber() {
        return type == DataType.INTEGER || type == DataType.FLOAT || type == DataType.DOUBLE;
    }

    boolean isMoment() {
        return type == DataType.DATE || type == DataType.DATE_TIME || type == DataType.TIME;
    }

    /** Returns the ranges that contain exactly these encoded values. */
    Ranges oneOf(double... values) {
        return Ranges.of(
                values,
                type == DataType.FLOAT || type == DataType.DOUBLE || isMoment() ? Math::nextUp : value -> value + 1);
    }
}
