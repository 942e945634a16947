package dev.shortlist.run.rank;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number of rows, given as a percentage (30%) or a count (5000). The arithmetic is exact: 7% of 100 is 7. */
public record Portion(BigDecimal amount, boolean percent) implements Serializable {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final Pattern FORM = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,12})?|\\.\\d{1,12}) ?%|(\\d{1,18})");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Portion parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches() || (form.group(1) != null && new BigDecimal(form.group(1)).compareTo(HUNDRED) > 0)) {
            throw ShortlistException.invalid(
                    Names.quote(text) + " is neither a percentage up to 100% nor a count. Write it like 30% or 5000.");
        }
        return new Portion(
                new BigDecimal(requireNonNullElse(form.group(1), form.group(2))).stripTrailingZeros(),
                form.group(1) != null);
    }

    /** As {@link #parse}, but it refuses zero. */
    public static Portion parsePositive(String text) {
        Portion portion = parse(text);
        if (portion.amount.signum() == 0) {
            throw ShortlistException.invalid(
                    Names.quote(text) + " would select nobody. Give more than zero, like 30% or 5000.");
        }
        return portion;
    }

    /** Returns the number of rows out of {@code total}, rounded up. A fixed count is returned as it is, even if it exceeds the total. */
    public long of(long total) {
        return exact(total).setScale(0, RoundingMode.CEILING).longValueExact();
    }

    public boolean isExceededBy(long rows, long total) {
        return BigDecimal.valueOf(rows).compareTo(exact(total)) > 0;
    }

    private BigDecimal exact(long total) {
        return percent ? amount.multiply(BigDecimal.valueOf(total)).movePointLeft(2) : amount;
    }

    @JsonValue
    @Override
    public String toString() {
        return amount.toPlainString() + (percent ? "%" : "");
    }
}
