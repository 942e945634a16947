package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.shortlist.model.kernel.Branch;
import dev.shortlist.model.kernel.Ranges;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Tree;
import dev.shortlist.model.pmml.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.dmg.pmml.CompoundPredicate;
import org.dmg.pmml.DataType;
import org.dmg.pmml.False;
import org.dmg.pmml.HasFieldReference;
import org.dmg.pmml.OpType;
import org.dmg.pmml.Predicate;
import org.dmg.pmml.SimplePredicate;
import org.dmg.pmml.SimpleSetPredicate;
import org.dmg.pmml.True;
import org.jspecify.annotations.Nullable;

/** Turns PMML's three-valued predicates, and lists of them where the first true one wins, into binary tests. */
final class Decisions {
    private static final int MAX_MERGED = 8;
    private static final int MAX_COMPOUND_DEPTH = 6;

    /** A predicate on one field. {@code ifMissing} is the predicate's result for a missing value, or null if that result is UNKNOWN. */
    private record Test(Term field, Ranges ranges, @Nullable Boolean ifMissing) {}

    private final Scope scope;

    Decisions(Scope scope) {
        this.scope = scope;
    }

    /** Returns a computed column with the position of the first true predicate, or {@code ifNone}. UNKNOWN counts as false. */
    Term positionOfFirstTrue(List<Predicate> predicates, double ifNone) {
        List<Branch> leaves = IntStream.range(0, predicates.size())
                .<Branch>mapToObj(i -> new Branch.Leaf(Tree.FIRST_LEAF + i))
                .toList();
        double[] positions =
                IntStream.range(0, predicates.size()).asDoubleStream().toArray();
        return new Tree(firstTrue(predicates, leaves, Tree.NONE, null)).valued(positions, ifNone);
    }

    /** @param ifUnknown the branch to take when a predicate is UNKNOWN, or null to try the next predicate */
    Branch firstTrue(List<Predicate> predicates, List<Branch> targets, Branch ifNone, @Nullable Branch ifUnknown) {
        int count = Iterables.indexOf(predicates, True.class::isInstance);
        Branch otherwise = count < 0 ? ifNone : targets.get(count);
        List<Predicate> tried = count < 0 ? predicates : predicates.subList(0, count);
        if (!tried.isEmpty()
                && tried.size() <= MAX_MERGED
                && tried.stream().allMatch(HasFieldReference.class::isInstance)) {
            List<Test> tests = tried.stream().map(this::test).toList();
            if (tests.stream().allMatch(test -> test.field == tests.get(0).field)) {
                return merged(tests, targets, otherwise, ifUnknown);
            }
        }
        Branch next = otherwise;
        for (int i = tried.size() - 1; i >= 0; i--) {
            next = branch(tried.get(i), targets.get(i), next, ifUnknown == null ? next : ifUnknown, 0);
        }
        return next;
    }

    /** Merges sibling predicates on one field, such as {@code x < 5} and {@code x >= 5}, so that n outcomes need only n - 1 tests. */
    private static Branch merged(List<Test> tests, List<Branch> targets, Branch otherwise, @Nullable Branch ifUnknown) {
        Map<Branch, Ranges> outcomes = new LinkedHashMap<>();
        Ranges left = Ranges.ALL;
        Branch ifMissing = null;
        for (int i = 0; i < tests.size(); i++) {
            Test test = tests.get(i);
            outcomes.merge(targets.get(i), left.minus(test.ranges.complement()), Ranges::union);
            left = left.minus(test.ranges);
            if (ifMissing == null) {
                ifMissing = test.ifMissing == null ? ifUnknown : test.ifMissing ? targets.get(i) : null;
            }
        }
        outcomes.merge(otherwise, left, Ranges::union);
        outcomes.values().removeIf(Ranges::isEmpty);
        Branch missing = ifMissing == null ? otherwise : ifMissing;
        Term field = tests.get(0).field;
        List<Branch> order = new ArrayList<>(outcomes.keySet());
        Branch next = order.remove(order.size() - 1);
        if (order.isEmpty()) {
            return Branch.split(field, Ranges.NONE, next, next, missing);
        }
        boolean missingGoesOn = missing.equals(next);
        for (Branch target : Lists.reverse(order)) {
            next = Branch.split(
                    field, requireNonNull(outcomes.get(target)), target, next, missingGoesOn ? next : missing);
            missingGoesOn |= missing.equals(target);
        }
        return next;
    }

    private Branch branch(Predicate predicate, Branch yes, Branch no, Branch unknown, int depth) {
        if (predicate instanceof True) {
            return yes;
        }
        if (predicate instanceof False) {
            return no;
        }
        if (!(predicate instanceof CompoundPredicate compound)) {
            Test test = test(predicate);
            return Branch.split(
                    test.field, test.ranges, yes, no, test.ifMissing == null ? unknown : test.ifMissing ? yes : no);
        }
        List<Predicate> parts = compound.requirePredicates();
        if (parts.size() < 2 || depth > MAX_COMPOUND_DEPTH) {
            throw new Unsupported(compound);
        }
        // Build from the last part to the first, keeping a branch for each result so far. JPMML evaluates every part of
        // an AND or OR, so a test that cannot change the result is dropped only if its field cannot fail.
        Branch ifTrue = yes;
        Branch ifFalse = no;
        Branch ifUnknown = unknown;
        CompoundPredicate.BooleanOperator operator = compound.requireBooleanOperator();
        for (Predicate part : Lists.reverse(parts)) {
            Branch wasTrue = ifTrue;
            Branch wasFalse = ifFalse;
            Branch wasUnknown = ifUnknown;
            switch (operator) {
                case SURROGATE -> ifUnknown = branch(part, yes, no, wasUnknown, depth + 1);
                case AND -> {
                    ifTrue = branch(part, wasTrue, wasFalse, wasUnknown, depth + 1);
                    ifFalse = branch(part, wasFalse, wasFalse, wasFalse, depth + 1);
                    ifUnknown = wasUnknown.equals(wasFalse)
                            ? ifFalse
                            : branch(part, wasUnknown, wasFalse, wasUnknown, depth + 1);
                }
                case OR -> {
                    ifFalse = branch(part, wasTrue, wasFalse, wasUnknown, depth + 1);
                    ifTrue = branch(part, wasTrue, wasTrue, wasTrue, depth + 1);
                    ifUnknown = wasUnknown.equals(wasFalse)
                            ? ifFalse
                            : branch(part, wasTrue, wasUnknown, wasUnknown, depth + 1);
                }
                case XOR -> {
                    ifTrue = branch(part, wasFalse, wasTrue, wasUnknown, depth + 1);
                    ifFalse = branch(part, wasTrue, wasFalse, wasUnknown, depth + 1);
                    ifUnknown = branch(part, wasUnknown, wasUnknown, wasUnknown, depth + 1);
                }
            }
        }
        return switch (operator) {
            case SURROGATE -> ifUnknown;
            case AND -> ifTrue;
            case OR, XOR -> ifFalse;
        };
    }

    private Test test(Predicate predicate) {
        if (predicate instanceof SimpleSetPredicate set) {
            Typed field = field(set.requireField(), predicate);
            Ranges members = field.oneOf(Literals.members(set).stream()
                    .mapToDouble(member -> scope.vocabulary.require(field.type(), member))
                    .toArray());
            boolean isIn = set.requireBooleanOperator() == SimpleSetPredicate.BooleanOperator.IS_IN;
            return new Test(field.term(), isIn ? members : members.complement(), null);
        }
        if (!(predicate instanceof SimplePredicate simple)) {
            throw new Unsupported(predicate);
        }
        Typed field = field(simple.requireField(), predicate);
        Term term = field.term();
        Supplier<Ranges> equal = () -> field.oneOf(scope.vocabulary.require(field.type(), simple.requireValue()));
        return switch (simple.requireOperator()) {
            case IS_MISSING -> new Test(term, Ranges.NONE, true);
            case IS_NOT_MISSING -> new Test(term, Ranges.ALL, false);
            case EQUAL -> new Test(term, equal.get(), null);
            case NOT_EQUAL -> new Test(term, equal.get().complement(), null);
            case LESS_THAN ->
                new Test(term, Ranges.atLeast(threshold(field, simple)).complement(), null);
            case LESS_OR_EQUAL ->
                new Test(term, Ranges.above(threshold(field, simple)).complement(), null);
            case GREATER_THAN -> new Test(term, Ranges.above(threshold(field, simple)), null);
            case GREATER_OR_EQUAL -> new Test(term, Ranges.atLeast(threshold(field, simple)), null);
        };
    }

    private Typed field(String name, Predicate predicate) {
        Typed field = scope.field(name);
        if (field.is(Typed.Trait.MIXED)) {
            throw new Unsupported("a field whose type differs from row to row", predicate);
        }
        return field;
    }

    private double threshold(Typed field, SimplePredicate predicate) {
        if (field.isMoment() && field.opType() != OpType.CATEGORICAL) {
            return scope.vocabulary.require(field.type(), predicate.requireValue());
        }
        if (field.type() != DataType.BOOLEAN && !(field.isNumber() && field.opType() == OpType.CONTINUOUS)) {
            throw new Unsupported("an order among categories", predicate);
        }
        return scope.vocabulary.require(
                field.type() == DataType.FLOAT ? DataType.FLOAT : DataType.DOUBLE, predicate.requireValue());
    }
}
