package dev.shortlist.registry;

import dev.shortlist.json.Fields;
import dev.shortlist.model.RankBy;
import org.jspecify.annotations.Nullable;

/** What a user says to rank by. Whatever is left out comes from the model's version, or from the version before. */
public record RankOverrides(
        @Nullable String classLabel,
        @Nullable String output,
        @Nullable Boolean ascending) {
    public static final RankOverrides NONE = new RankOverrides(null, null, null);

    public static RankOverrides read(Fields fields) {
        return new RankOverrides(fields.text("class"), fields.text("output"), fields.flag("ascending"));
    }

    public RankBy over(RankBy before) {
        return before.with(classLabel, output, ascending);
    }
}
