package dev.shortlist.model.kernel;

/** A node of a binary decision graph. Several parents may share a node, and splits compare by identity. */
public sealed interface Branch {
    /** A leaf, identified by its number within its tree. */
    record Leaf(int number) implements Branch {}

    /** A test of one field. A failed value leads to {@link Tree#FAILED}. */
    final class Split implements Branch {
        final Term field;
        final Ranges ranges;
        final Branch inside;
        final Branch outside;
        final Branch missing;

        private Split(Term field, Ranges ranges, Branch inside, Branch outside, Branch missing) {
            this.field = field;
            this.ranges = ranges;
            this.inside = inside;
            this.outside = outside;
            this.missing = missing;
        }
    }

    static Branch split(Term field, Ranges ranges, Branch inside, Branch outside, Branch missing) {
        if (ranges.holdsLowest()) {
            return split(field, ranges.complement(), outside, inside, missing);
        }
        if (ranges.isEmpty() || inside.equals(outside)) {
            return outside.equals(missing) && !field.mayFail()
                    ? outside
                    : new Split(field, Ranges.NONE, missing, outside, missing);
        }
        return new Split(field, ranges, inside, outside, missing);
    }
}
