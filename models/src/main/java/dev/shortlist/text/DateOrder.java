package dev.shortlist.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether 01/02/2024 is in February or in January. */
public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST;

    /** A regular expression for the cells that show the order, because their day is above 12, as in 25/01/2024. */
    public static final String TELLING = "^\\s*((1[3-9]|[23]\\d)[-/.]\\d\\d?|\\d\\d?[-/.](1[3-9]|[23]\\d))[-/.]\\d\\d";

    private static final Pattern DATE = Pattern.compile("(\\d{1,2})[-/.](\\d{1,2})[-/.](\\d{4}|\\d\\d)(?:[T, ].*)?");
    private static final int MONTHS = 12;
    private static final int DAYS = 31;

    /** Whether a cell is a numeric date with the year last, such as 01/02/2024, so that parsing it depends on the order. */
    public static boolean bearsOn(String cell) {
        return DATE.matcher(cell).matches();
    }

    /** Infers the order from sample cells. Returns null if no cell shows the order, or if the cells contradict each other. */
    static @Nullable DateOrder shownBy(List<String> cells) {
        List<Matcher> dates =
                cells.stream().map(DATE::matcher).filter(Matcher::matches).toList();
        boolean dayFirst = dates.stream().anyMatch(date -> part(date, 1) > MONTHS && part(date, 2) <= MONTHS);
        boolean monthFirst = dates.stream().anyMatch(date -> part(date, 2) > MONTHS && part(date, 1) <= MONTHS);
        if (dayFirst == monthFirst) {
            return null;
        }
        return monthFirst ? MONTH_FIRST : mayStartWithYear(dates) ? null : DAY_FIRST;
    }

    /**
     * Whether the dates might start with a two-digit year: 24/01/25 may be in 2024 or in 2025. The year is taken to be
     * last only if the first part varies at least as much as the last, since days take more values than years.
     */
    private static boolean mayStartWithYear(List<Matcher> dates) {
        boolean possible = dates.stream()
                .allMatch(date -> date.group(1).length() == 2 && part(date, 3) >= 1 && part(date, 3) <= DAYS);
        return possible
                && (dates.stream()
                                .anyMatch(date ->
                                        part(date, 1) > DAYS || date.group().charAt(2) == '-')
                        || dates.stream().allMatch(date -> part(date, 3) <= 15)
                        || distinct(dates, 1) < Math.max(2, distinct(dates, 3)));
    }

    private static long distinct(List<Matcher> dates, int group) {
        return dates.stream().map(date -> part(date, group)).distinct().count();
    }

    private static int part(Matcher date, int group) {
        return Integer.parseInt(date.group(group));
    }
}
