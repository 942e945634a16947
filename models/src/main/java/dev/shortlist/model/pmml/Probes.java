package dev.shortlist.model.pmml;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.shortlist.model.Input;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.jpmml.evaluator.DiscretizationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Generates probe rows, which test a model where it is most likely to go wrong: at and next to its thresholds and range
 * limits, and with missing, unseen and out-of-range values. The same file always gives the same rows.
 */
public final class Probes {
    private static final int ORDINARY_ROWS = 200;
    private static final int MAX_HOSTILE_ROWS = 200;

    /** Test values for a text input with no list of valid values. The model may parse such text as a date or a number. */
    private static final List<String> ANY_TEXT =
            List.of("unseen category", "2024-02-29", "2024-02-29T23:59:59", "1234");

    /** The values to try for one input. {@code hostile} holds values that are not valid, and null for a missing value. */
    private record Candidates(List<Object> valid, List<@Nullable Object> hostile) {}

    private Probes() {}

    public static List<@Nullable Object[]> rows(List<Input> inputs, Usage usage, Document document) {
        Random random = new Random(1);
        List<Candidates> candidates = inputs.stream()
                .map(input -> candidates(input, usage, document.evaluator().getDataField(input.name())))
                .toList();
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (int i = 0; i < ORDINARY_ROWS; i++) {
            rows.add(row(candidates, random, i % 4 == 3 ? 0.2 : 0));
        }
        List<int[]> trials = new ArrayList<>();
        for (int input = 0; input < inputs.size(); input++) {
            for (int value = 0; value < candidates.get(input).hostile.size(); value++) {
                trials.add(new int[] {input, value});
            }
        }
        Collections.shuffle(trials, random);
        for (int[] trial : Iterables.limit(trials, MAX_HOSTILE_ROWS)) {
            @Nullable Object[] row = row(candidates, random, 0);
            row[trial[0]] = candidates.get(trial[0]).hostile.get(trial[1]);
            rows.add(row);
        }
        return rows;
    }

    private static @Nullable Object[] row(List<Candidates> candidates, Random random, double missingShare) {
        @Nullable Object[] row = new Object[candidates.size()];
        for (int i = 0; i < row.length; i++) {
            List<Object> valid = candidates.get(i).valid;
            row[i] = random.nextDouble() < missingShare ? null : valid.get(random.nextInt(valid.size()));
        }
        return row;
    }

    private static Candidates candidates(Input input, Usage usage, DataField field) {
        List<Object> all = switch (input.type()) {
            case TEXT ->
                Stream.<Object>concat(
                                input.knownValues().stream(),
                                input.validValues().isEmpty() ? ANY_TEXT.stream() : Stream.of("unseen category"))
                        .toList();
            case BOOLEAN -> List.of(true, false);
            case DATE -> moments(input, usage, DataType.DATE, "1985-03-17", "2024-02-29");
            case DATE_TIME -> moments(input, usage, DataType.DATE_TIME, "1965-03-17T04:05:06", "2024-02-29T23:59:59");
            case TIME -> moments(input, usage, DataType.TIME, "04:05:06", "23:59:59");
            case INTEGER, FLOAT, DOUBLE -> numbers(input, usage, field);
        };
        Set<String> listed = new HashSet<>(input.validValues());
        Map<Boolean, List<Object>> byValidity = all.stream()
                .collect(Collectors.partitioningBy(value -> listed.isEmpty()
                        ? !input.missingValues().contains(value.toString())
                                && (!(value instanceof Number number) || isInRange(number.doubleValue(), field))
                        : listed.contains(value.toString())));
        List<Object> valid = new ArrayList<>(requireNonNull(byValidity.get(true)));
        List<@Nullable Object> hostile = new ArrayList<>(requireNonNull(byValidity.get(false)));
        Collections.shuffle(hostile, new Random(1));
        hostile = new ArrayList<>(hostile.subList(0, Math.min(hostile.size(), 8)));
        hostile.add(null);
        return new Candidates(valid.isEmpty() ? all : valid, hostile);
    }

    private static List<Object> moments(Input input, Usage usage, DataType type, String... usual) {
        return Stream.<Object>concat(
                        Stream.of(usual),
                        usage.mentions(input.name()).stream()
                                .filter(value -> Literals.parse(type, value) != null)
                                .map(Literals::text))
                .toList();
    }

    private static List<Object> numbers(Input input, Usage usage, DataField field) {
        List<Object> mentioned = new ArrayList<>(List.of(0, 1, 7));
        mentioned.addAll(input.knownValues());
        mentioned.addAll(usage.mentions(input.name()));
        Literals.intervals(field).forEach(interval -> {
            Literals.margins(interval).forEach(mentioned::add);
            Literals.margins(interval)
                    .mapToDouble(Number::doubleValue)
                    .average()
                    .ifPresent(mentioned::add);
        });
        usage.miningFields(input.name())
                .forEach(mining -> Stream.of(mining.getLowValue(), mining.getHighValue())
                        .filter(Objects::nonNull)
                        .forEach(mentioned::add));
        return mentioned.stream()
                .map(literal -> Literals.parse(DataType.DOUBLE, literal))
                .filter(Objects::nonNull)
                .mapToDouble(Double.class::cast)
                .filter(Double::isFinite)
                .distinct()
                .mapToObj(value -> beside(value, input.type()))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private static List<Object> beside(double value, Input.Type type) {
        return switch (type) {
            case INTEGER -> List.of((int) (value - 1), (int) value, (int) (value + 1));
            case FLOAT -> List.of(Math.nextDown((float) value), (float) value, Math.nextUp((float) value));
            default -> List.of(Math.nextDown(value), value, Math.nextUp(value), (double) Math.nextUp((float) value));
        };
    }

    private static boolean isInRange(double value, DataField field) {
        return Literals.intervals(field).isEmpty()
                || Literals.intervals(field).stream()
                        .anyMatch(
                                interval -> DiscretizationUtil.toRange(interval).contains(value));
    }
}
