package dev.shortlist.display;

import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Numbers.format;
import static dev.shortlist.display.Numbers.money;
import static dev.shortlist.display.Numbers.percent;
import static dev.shortlist.display.Numbers.score;

import dev.shortlist.Names;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.measure.RunFigures;
import dev.shortlist.campaign.profile.AudienceProfile;
import dev.shortlist.run.rank.Distribution;
import dev.shortlist.run.store.Runs;
import java.util.List;

/** The tables that both the terminal and the console show. */
public final class Grids {
    private Grids() {}

    public static Grid deciles(Distribution distribution) {
        return Grid.of(distribution.deciles())
                .column("decile", decile -> count(decile.decile()))
                .column("customers", decile -> count(decile.count()))
                .column("best", decile -> score(decile.best()))
                .column("worst", decile -> score(decile.worst()))
                .column("mean", decile -> score(decile.mean()))
                .build();
    }

    public static Grid pieces(String heading, List<Runs.PieceTiming> pieces) {
        return Grid.of(pieces)
                .column(heading, Runs.PieceTiming::piece)
                .column("rows", piece -> count(piece.rows()))
                .column("seconds", piece -> format(piece.seconds(), "%,.2f"))
                .column("attempts", piece -> count(piece.attempts()))
                .build();
    }

    public static Grid groups(List<Waterfall.Group> groups) {
        return Grid.of(groups)
                .column("group", Waterfall.Group::group)
                .column("eligible", group -> count(group.eligible()))
                .column("selected", group -> count(group.selected()))
                .column("cutoff", group -> score(group.cutoff()))
                .column("at the cutoff", group -> count(group.ties().atCutoff()))
                .column("ties selected", group -> count(group.ties().selected()))
                .optional("spend", group -> money(group.spend()))
                .build();
    }

    /** @param unit {@code decile} or {@code percentile} */
    public static Grid bins(String unit, List<RunFigures.Bin> bins) {
        return Grid.of(bins)
                .column(unit, bin -> count(bin.decile() != null ? bin.decile() : bin.percentile()))
                .column("customers", bin -> count(bin.own().customers()))
                .column("responders", bin -> count(bin.own().responders()))
                .column("rate", bin -> percent(bin.own().responseRate()))
                .optional("predicted", bin -> percent(bin.own().predictedRate()))
                .column("lift", bin -> format(bin.lift(), "%.2f"))
                .column("cumulative lift", bin -> format(bin.through().cumulativeLift(), "%.2f"))
                .column("gain", bin -> percent(bin.through().gain()))
                .optional("value", bin -> money(bin.own().value()))
                .optional("profit so far", bin -> money(bin.through().profit()))
                .optional(
                        "uplift",
                        bin -> bin.arms() == null ? "" : percent(bin.arms().uplift()))
                .build();
    }

    /** @param group what to call the customers who are profiled */
    public static Grid profile(AudienceProfile.KeptColumn column, String group) {
        return Grid.of(column.values())
                .column(Names.shorten(column.column()), AudienceProfile.Value::value)
                .column(group, value -> percent(value.topShare()))
                .column("rest", value -> percent(value.restShare()))
                .column("index", value -> count(value.index()))
                .build();
    }
}
