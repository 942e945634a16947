package dev.shortlist.simulation;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Plays histories against a {@link Subject}, and has the {@link Model} check every answer. */
record Simulation(Supplier<Subject> subjects) {
    private record Observed(Step step, Step.Target target, Answer answer) {}

    /** One order in which the steps so far may have happened. Concurrent steps can leave several. */
    private record Order(List<Observed> steps, Model model) {
        static Order of(List<Observed> steps) {
            Order order = new Order(new ArrayList<>(), new Model());
            steps.forEach(order::add);
            return order;
        }

        void add(Observed observed) {
            steps.add(observed);
            model.observe(observed.step, observed.target, observed.answer);
        }
    }

    /** Returns how many files left. If the history breaks a rule, this fails with the seed and a shrunken history. */
    int check(long seed, int length) {
        return check("seed " + seed, Histories.of(seed, length));
    }

    int check(String title, List<Step> history) {
        try {
            return play(history);
        } catch (Model.Violation violation) {
            throw new AssertionError(title + " breaks the rule " + violation.getMessage() + "\nThe shrunken history:\n"
                    + shrink(history, violation.rule).stream()
                            .map(step -> "  " + step)
                            .collect(joining("\n")));
        }
    }

    /** Drops one step at a time, from the end, for as long as the history breaks the same rule. */
    List<Step> shrink(List<Step> history, String rule) {
        List<Step> shortest = history;
        for (int dropped = history.size() - 1; dropped >= 0; dropped--) {
            List<Step> shorter = new ArrayList<>(shortest);
            shorter.remove(dropped);
            shortest = brokenRule(shorter).equals(Optional.of(rule)) ? shorter : shortest;
        }
        return shortest;
    }

    Optional<String> brokenRule(List<Step> history) {
        try {
            play(history);
            return Optional.empty();
        } catch (Model.Violation violation) {
            return Optional.of(violation.rule);
        }
    }

    private int play(List<Step> history) {
        try (Subject subject = subjects.get()) {
            List<Order> orders = List.of(Order.of(List.of()));
            for (Step step : history) {
                orders = play(step, subject, orders);
                Map<Long, World.Stage> stages = subject.stages();
                orders = passing(orders, order -> order.model.checkStages(stages));
            }
            return passing(orders, order -> order.model.checkRecords(subject::exportedReleasesOf))
                    .get(0)
                    .model
                    .filesLeft();
        }
    }

    private static List<Order> play(Step step, Subject subject, List<Order> orders) {
        Model model = orders.get(0).model;
        if (step instanceof Step.Together both) {
            return model.allows(both.first()) && model.allows(both.second())
                    ? playTogether(both, subject, orders)
                    : orders;
        }
        Step plain = step instanceof Step.Faulty faulty ? faulty.step() : step;
        if (!model.allows(plain)) {
            return orders;
        }
        Step.Target target = model.targetOf(plain);
        Answer answer =
                step instanceof Step.Faulty faulty ? subject.apply(faulty, target) : subject.apply(step, target);
        return passing(orders, order -> order.add(new Observed(plain, target, answer)));
    }

    /** Two concurrent steps must act as if one of them had come first. */
    private static List<Order> playTogether(Step.Together both, Subject subject, List<Order> orders) {
        Step.Target firstTarget = orders.get(0).model.targetOf(both.first());
        Step.Target secondTarget = orders.get(0).model.targetOf(both.second());
        List<Answer> answers = subject.together(
                () -> subject.apply(both.first(), firstTarget), () -> subject.apply(both.second(), secondTarget));
        Observed first = new Observed(both.first(), firstTarget, answers.get(0));
        Observed second = new Observed(both.second(), secondTarget, answers.get(1));
        Map<Order, List<Observed>> next = new LinkedHashMap<>();
        for (Order order : orders) {
            next.put(Order.of(order.steps), List.of(first, second));
            next.put(Order.of(order.steps), List.of(second, first));
        }
        Set<List<Object>> seen = new HashSet<>();
        return passing(List.copyOf(next.entrySet()), each -> each.getValue().forEach(each.getKey()::add)).stream()
                .map(Map.Entry::getKey)
                .filter(order -> seen.add(order.model.state()))
                .toList();
    }

    /** Returns the candidates that pass the check, or throws the first violation if none does. */
    private static <T> List<T> passing(List<T> candidates, Consumer<T> check) {
        List<T> passed = new ArrayList<>();
        List<Model.Violation> violations = new ArrayList<>();
        for (T candidate : candidates) {
            try {
                check.accept(candidate);
                passed.add(candidate);
            } catch (Model.Violation violation) {
                violations.add(violation);
            }
        }
        if (passed.isEmpty()) {
            throw violations.get(0);
        }
        return passed;
    }
}
