package dev.shortlist.campaign.definition;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.run.rank.Portion;
import java.math.BigDecimal;

/** Parses the numbers and percentages that users write in campaigns and measurement requests. */
public final class Amounts {
    private Amounts() {}

    public static Portion percentage(String text) {
        if (!text.strip().endsWith("%")) {
            throw ShortlistException.invalid(Names.quote(text) + " is not a percentage. Write it like 10%.");
        }
        return Portion.parse(text);
    }

    public static BigDecimal positive(String text) {
        BigDecimal amount = number(text);
        if (amount.signum() <= 0) {
            throw ShortlistException.invalid("it must be more than zero.");
        }
        return amount;
    }

    static BigDecimal number(String text) {
        if (!text.matches("-?\\d{1,30}(\\.\\d{1,30})?([eE][+-]?\\d{1,2})?")) {
            throw ShortlistException.invalid(Names.quote(text) + " is not a number. Write it like 1250.50.");
        }
        return new BigDecimal(new BigDecimal(text).stripTrailingZeros().toPlainString());
    }
}
