package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Names;
import dev.shortlist.campaign.profile.AudienceProfile;
import dev.shortlist.display.Grid;
import dev.shortlist.display.Grids;
import dev.shortlist.display.Numbers;
import dev.shortlist.reasons.Reasons;
import dev.shortlist.reasons.RunReasons;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Formats a score's reasons, or an audience profile, as text with bar charts for the terminal. */
final class ReasonsText {
    private static final int BAR_WIDTH = 30;

    private ReasonsText() {}

    static String of(RunReasons.Why why) {
        Reasons reasons = why.reasons();
        double largest = reasons.contributions().stream()
                .mapToDouble(each -> Math.abs(each.contribution()))
                .max()
                .orElse(0);
        Grid bars = Grid.of(reasons.contributions())
                .column("input", Reasons.Contribution::input)
                .column("value", each -> valueOf(each.value()))
                .column("contribution", each -> Numbers.format(each.contribution(), "%+.4g"))
                .optional("standard error", each -> Numbers.format(each.standardError(), "%.2g"))
                .column("", each -> bar(each.contribution() < 0 ? "-" : "+", each.contribution(), largest))
                .build();
        return Names.quote(why.key()) + " scores " + Numbers.score(why.score()) + " with " + Names.shorten(why.model())
                + ", against " + Numbers.score(reasons.baseline()) + " for a sample of " + reasons.sample()
                + " from run " + why.run() + ".\n" + TextTable.of(bars) + CampaignText.warnings(why.warnings());
    }

    static String of(AudienceProfile profile) {
        String group = profile.release() == null ? "top" : "audience";
        StringBuilder text = new StringBuilder(formatted(
                "The %s%s %,d against the other %,d of run %d. An index of 100 means equally common in both.%n",
                group,
                profile.release() == null ? "" : " of release " + profile.release() + ":",
                profile.top(),
                profile.rest(),
                profile.run()));
        profile.columns().forEach(column -> text.append('\n').append(TextTable.of(Grids.profile(column, group))));
        double largest = profile.inputs().stream()
                .mapToDouble(RunReasons.Driver::share)
                .max()
                .orElse(0);
        if (!profile.inputs().isEmpty()) {
            text.append("\nWhat drives the scores of everyone\n")
                    .append(TextTable.of(Grid.of(profile.inputs())
                            .column("model", RunReasons.Driver::model)
                            .column("input", RunReasons.Driver::input)
                            .column("mean effect", input -> Numbers.score(input.importance()))
                            .column("share", input -> Numbers.percent(input.share()))
                            .column("", input -> bar("#", input.share(), largest))
                            .build()));
        }
        return text + CampaignText.warnings(profile.warnings());
    }

    private static String valueOf(@Nullable Object value) {
        if (value instanceof Double number && Double.isFinite(number)) {
            return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }
        return Objects.toString(value, "(missing)");
    }

    private static String bar(String mark, double size, double largest) {
        return mark.repeat(largest == 0 ? 0 : (int) Math.round(BAR_WIDTH * Math.abs(size) / largest));
    }
}
