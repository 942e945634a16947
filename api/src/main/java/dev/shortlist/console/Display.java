package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.shortlist.run.store.Progress;
import dev.shortlist.service.ReleaseView;
import dev.shortlist.service.RunView;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats times, statuses and other values for templates. A null value becomes an empty string. */
public final class Display {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private static final DateTimeFormatter DUE = DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm", Locale.ENGLISH);
    private static final int DIGITS = 4;

    private Display() {}

    public static String text(@Nullable Object value) {
        return Objects.toString(value, "");
    }

    public static String time(Instant moment) {
        return TIME.format(moment);
    }

    public static List<String> texts(@Nullable List<?> values) {
        return values == null ? List.of() : values.stream().map(Display::text).toList();
    }

    /**
     * Returns the union of two lists, without blanks. A form offers the current selection as well as the usual choices,
     * so that saving the form loses nothing.
     */
    public static List<String> including(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream())
                .filter(choice -> !choice.isEmpty())
                .distinct()
                .toList();
    }

    /** Formats a cell of a customer's row. A double is rounded to 4 decimal places, or to 4 significant digits if its magnitude is below 1. */
    public static String value(@Nullable Object cell) {
        if (!(cell instanceof Double number) || !Double.isFinite(number)) {
            return text(cell);
        }
        BigDecimal exact = BigDecimal.valueOf(number);
        return (Math.abs(number) < 1
                        ? exact.round(new MathContext(DIGITS))
                        : exact.setScale(DIGITS, RoundingMode.HALF_EVEN))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Formats a row on one line, as in {@code age: 35, region: north}. */
    public static String cells(@Nullable Map<String, ?> row) {
        return row == null
                ? ""
                : row.entrySet().stream()
                        .map(cell -> cell.getKey() + ": " + value(cell.getValue()))
                        .collect(joining(", "));
    }

    /** Formats a due time, which is a local time in the schedule's time zone. */
    public static String due(@Nullable LocalDateTime time) {
        return time == null ? "" : DUE.format(time);
    }

    public static String status(ReleaseView release) {
        if (release.replacedBy() != null) {
            return "replaced";
        }
        return release.isCancelled() || release.isPending()
                ? release.status()
                : release.exportedAt() == null ? "released" : "exported";
    }

    public static String separator(@Nullable String separator) {
        return "\t".equals(separator) ? "tab" : text(separator);
    }

    /** Returns a run's overall progress from 0 to 1. Scoring counts as the first half, since it takes about as long as the other stages. */
    public static double fractionDone(Progress progress) {
        return switch (progress.stage()) {
            case "scoring" -> progress.fraction() / 2;
            case "checking" -> 0.5;
            default -> 0.5 + progress.fraction() / 2;
        };
    }

    /** The address of a customer's page. */
    public static String customerPage(String key, String entity) {
        return "/customers?key=" + URLEncoder.encode(key, UTF_8) + "&entity=" + URLEncoder.encode(entity, UTF_8);
    }

    /** Maps each run's number to a title that gives the number, model and time. */
    public static Map<String, String> titles(List<RunView> runs) {
        return runs.stream()
                .collect(ImmutableMap.toImmutableMap(
                        run -> Long.toString(run.run()),
                        run -> "Run " + run.run() + " with " + run.modelTitle() + ", " + time(run.asOf())));
    }
}
