package dev.shortlist.campaign.profile;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.shortlist.reasons.RunReasons;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run's top customers, or a release's audience, differ from the rest of the run.
 *
 * @param release null for the top of a run
 * @param top how many customers are profiled; {@code rest} counts the others
 * @param inputs what drives the scores of the whole run, for each of its models
 */
public record AudienceProfile(
        long run,
        @Nullable Long release,
        long top,
        long rest,
        List<KeptColumn> columns,
        List<RunReasons.Driver> inputs,
        List<String> warnings) {

    /** The profile of one column that the run stored beside its scores. */
    public record KeptColumn(String column, List<Value> values) {}

    /**
     * One value of a column, or a range of them.
     *
     * @param index 100 times {@code topShare} divided by {@code restShare}; null if no customer in the rest has the value
     */
    public record Value(
            String value,
            long top,
            long rest,
            double topShare,
            double restShare,
            @JsonInclude(ALWAYS) @Nullable Double index) {}
}
