package dev.shortlist.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Problem;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work that a server has accepted.
 *
 * @param work the JSON that says what to do
 * @param outcome the job's result or failure; null until the job has ended
 */
public record Job(
        long id,
        Lane lane,
        Caller caller,
        String work,
        Instant queuedAt,
        @Nullable Outcome outcome) {
    /**
     * The result of a successful job.
     *
     * @param path the path of the item that the job stored, such as {@code releases/3}
     * @param created false if the item already existed, or if the job stored nothing
     * @param document the JSON that the caller is shown
     */
    public record Answer(
            @JsonProperty("path") @Nullable String path,
            @JsonProperty("created") boolean created,
            @JsonProperty("document") String document) {}

    /** How a job ended: with an answer if it succeeded, or with an error code and problems if it failed. */
    public record Outcome(
            @JsonProperty("answer") @Nullable Answer answer,
            @JsonProperty("code") ShortlistException.@Nullable Code code,
            @JsonProperty("problems") List<Problem> problems) {
        public static Outcome of(Answer answer) {
            return new Outcome(answer, null, List.of());
        }

        public static Outcome of(ShortlistException failure) {
            return new Outcome(null, failure.code(), failure.problems());
        }

        public @Nullable ShortlistException failure() {
            return code == null ? null : new ShortlistException(null, code, problems);
        }

        public Answer orThrow() {
            if (answer == null) {
                throw requireNonNull(failure());
            }
            return answer;
        }
    }
}
