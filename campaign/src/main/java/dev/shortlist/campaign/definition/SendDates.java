package dev.shortlist.campaign.definition;

import com.google.common.collect.Range;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;

/** Parses send dates, the days on which lists are sent. */
public final class SendDates {
    /** A year outside this range is a typo, and would put the release outside every contact cap's window. */
    private static final Range<Integer> YEARS = Range.closed(1970, 2099);

    private SendDates() {}

    public static LocalDate parse(String text) {
        String refusal = Names.quote(text) + " is not a send date. Write it like 2027-01-15, with a year from "
                + YEARS.lowerEndpoint() + " to " + YEARS.upperEndpoint() + ".";
        try {
            return Optional.of(LocalDate.parse(text))
                    .filter(date -> YEARS.contains(date.getYear()))
                    .orElseThrow(() -> ShortlistException.invalid(refusal));
        } catch (DateTimeException e) {
            throw ShortlistException.invalid(refusal, e);
        }
    }
}
