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
 * @param outcome null until it has ended
 */
public record Job(
        long id,
        Lane lane,
        Caller caller,
        String work,
        Instant queuedAt,
        @Nullable Outcome outcome) {
    /**
     * What a job made.
     *
     * @param path where the thing that it stored can be read, such as {@code releases/3}
     * @param created false if that was there already, or nothing was stored
     * @param document the JSON that the caller is shown
     */
    public record Answer(
            @JsonProperty("path") @Nullable String path,
            @JsonProperty("created") boolean created,
            @JsonProperty("document") String document) {}

    /** An answer, or else the failure's code and problems. */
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
