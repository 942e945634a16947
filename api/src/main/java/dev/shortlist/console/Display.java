package dev.shortlist.console;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How templates write values that are no numbers. What is absent is empty. */
public final class Display {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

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
     * Both lists, each entry once. A form offers what is chosen now as well as the usual choices, so that saving loses
     * nothing.
     */
    public static List<String> including(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream())
                .filter(choice -> !choice.isEmpty())
                .distinct()
                .toList();
    }

    /** As {@link Form} reads them back. */
    public static String lines(@Nullable Map<String, ?> pairs) {
        return pairs == null
                ? ""
                : pairs.entrySet().stream()
                        .map(pair -> pair.getKey() + " = " + pair.getValue())
                        .collect(joining("\n"));
    }
}
