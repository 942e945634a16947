package dev.shortlist.model;

import com.google.common.collect.ImmutableMap;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The results that a model can compute, and which of them can rank customers.
 *
 * @param classes the classes that have a probability
 * @param rankable the fields that hold numbers
 * @param fields every target and output field, with its type
 */
public record Results(List<String> classes, List<Result> rankable, Map<Result, Input.Type> fields) {
    private static final Map<Set<String>, String> POSITIVE =
            Map.of(Set.of("0", "1"), "1", Set.of("false", "true"), "true", Set.of("no", "yes"), "yes");

    public Results {
        classes = List.copyOf(classes);
        rankable = List.copyOf(rankable);
        fields = ImmutableMap.copyOf(fields);
    }

    /** Returns the result that {@code rankBy} asks for. A class is always chosen by its label, never by its position. */
    public Result resolve(RankBy rankBy) {
        if (rankBy.classLabel() != null) {
            return scoreOfClass(rankBy.classLabel());
        }
        String output = rankBy.output();
        if (output != null) {
            return find(output, rankable)
                    .or(() -> find(output, probabilities()))
                    .orElseThrow(() -> ShortlistException.invalid(
                            Message.of("The model has no numeric output " + Names.quote(output) + ". ")
                                    .then(choices())));
        }
        return obvious()
                .orElseThrow(() -> ShortlistException.invalid(
                        Message.of("Say what to rank by. ").then(choices())));
    }

    /** Returns the default score, if any: that of a binary classifier's positive class (1, true or yes), or a regression's single prediction. */
    public Optional<Result> obvious() {
        String positive =
                POSITIVE.get(rankedClasses().stream().map(Results::plain).collect(Collectors.toSet()));
        if (positive != null) {
            return Optional.of(scoreOfClass(positive));
        }
        List<Result> targets = rankable.stream()
                .filter(result -> result.kind() == Result.Kind.TARGET)
                .toList();
        boolean labels =
                !classes.isEmpty() || rankable.stream().anyMatch(result -> result.kind() == Result.Kind.PREDICTED);
        return targets.size() == 1 && !labels ? Optional.of(targets.get(0)) : Optional.empty();
    }

    /** Finds a result by name, whether or not the result is numeric. */
    public Optional<Result> find(String name) {
        return find(name, all());
    }

    public Result require(String name) {
        return find(name)
                .orElseThrow(() -> ShortlistException.invalid(
                        "The model has no output " + Names.quote(name) + ". " + Names.hint(name, names(all()))));
    }

    /** Returns the result's type, which is INTEGER, DOUBLE, BOOLEAN or TEXT. */
    public Input.Type typeOf(Result result) {
        return fields.getOrDefault(result, Input.Type.DOUBLE);
    }

    public List<Result> probabilities() {
        return classes.stream()
                .map(label -> new Result(Result.Kind.PROBABILITY, label))
                .toList();
    }

    /** Returns the first result that the model can rank by, for callers that need a score and do not care which. */
    public Optional<Result> any() {
        return Stream.concat(probabilities().stream(), rankable.stream()).findFirst();
    }

    public List<Result> all() {
        return Stream.of(fields.keySet(), rankable, probabilities())
                .flatMap(Collection::stream)
                .distinct()
                .toList();
    }

    /** Returns the classes that have a probability or, if the model has no probabilities, the classes that have a margin. */
    private List<String> rankedClasses() {
        return classes.isEmpty()
                ? rankable.stream()
                        .flatMap(result -> result.classOfMargin().stream())
                        .toList()
                : classes;
    }

    private Result scoreOfClass(String label) {
        List<String> found = rankedClasses().contains(label)
                ? List.of(label)
                : rankedClasses().stream()
                        .filter(known -> plain(known).equals(plain(label)))
                        .toList();
        if (found.size() != 1) {
            throw ShortlistException.invalid(Message.of(
                            rankedClasses().isEmpty()
                                    ? "The model gives no probabilities, so it cannot rank by a class. "
                                    : "The model has no class " + Names.quote(label) + ". ")
                    .then(choices()));
        }
        Result margin = Result.marginOf(found.get(0));
        return rankable.contains(margin) ? margin : new Result(Result.Kind.PROBABILITY, found.get(0));
    }

    private Message choices() {
        List<Message> ways = new ArrayList<>();
        if (!classes.isEmpty()) {
            ways.add(Message.of("a class (").then(Remedy.option("class")).then("): " + Names.list(classes)));
        }
        if (!rankable.isEmpty()) {
            ways.add(Message.of("an output (").then(Remedy.option("output")).then("): " + Names.list(names(rankable))));
        }
        return ways.stream()
                .reduce((first, next) -> first.then("; or by ").then(next))
                .map(all -> Message.of("It can rank by ").then(all).then("."))
                .orElse(Message.of("It gives no number to rank by."));
    }

    private static Optional<Result> find(String name, List<Result> results) {
        List<String> found = Names.matches(name, names(results));
        return results.stream()
                .filter(result -> found.equals(List.of(result.toString())))
                .findFirst();
    }

    private static List<String> names(List<Result> results) {
        return results.stream().map(Result::toString).distinct().toList();
    }

    /** Normalises a class label that tools spell differently: 1.0 becomes 1, and TRUE becomes true. */
    public static String plain(String label) {
        return label.strip().toLowerCase(Locale.ROOT).replaceFirst("^(-?\\d+)\\.0*$", "$1");
    }
}
