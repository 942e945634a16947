package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import dev.shortlist.catalog.Ref;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The permanent record of one list of customers that left Shortlist.
 *
 * @param subject the release or the run; for the holdout or a training set, the segment; for the contact history, the period
 * @param day the day of the export, as contact caps count it
 */
public record Export(long id, Ref subject, String actor, Instant at, LocalDate day, Status status, Facts facts) {
    /** Whether the list's files are in place. */
    public enum Status {
        /** The files are being moved into place. */
        RUNNING,
        DONE,
        /** The export broke off, and some of the list may have arrived. */
        PARTIAL,
        /** Nothing arrived, so the list has not left. */
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * @param destination where the list was written; null for a download
     * @param detail a description of the export, as the audit log and erasure receipts show it
     */
    public record Facts(
            @Nullable String destination,
            long count,
            @Nullable String checksum,
            String detail,
            Contents contents) {}

    /** Which customers an exported list held: a run's ranks or rejects, the holdout, a training set, the contact history, or those whom a release selected. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "scores", value = Ranks.class),
        @JsonSubTypes.Type(name = "rejects", value = Rejects.class),
        @JsonSubTypes.Type(name = "holdout", value = HeldOut.class),
        @JsonSubTypes.Type(name = "dataset", value = TrainingRows.class),
        @JsonSubTypes.Type(name = "contacts", value = Contacts.class),
        @JsonSubTypes.Type(name = "recipients", value = Sent.class)
    })
    public sealed interface Contents {}

    /** The scores of a run from one rank to another. */
    public record Ranks(
            @JsonProperty("first_rank") long first,
            @JsonProperty("last_rank") long last) implements Contents {}

    /** Some or all of a run's rejects. */
    public record Rejects() implements Contents {}

    public record HeldOut() implements Contents {}

    public record TrainingRows() implements Contents {}

    /**
     * The contacts and controls of some releases.
     *
     * @param withholdings for each release's number, how many batches of customers had been withheld from the release before its first export, and so are not in the table
     */
    public record Contacts(@JsonProperty("withholdings") Map<Long, Integer> withholdings) implements Contents {
        /** The {@link Ref#kind} under which every export of the contact history is recorded. */
        public static final String KIND = "contacts";
    }

    /**
     * The customers whom a release selected for contact, without those in its first {@code withholdings} batches of
     * withheld customers and its first {@code bounces} batches of bounced ones.
     *
     * @param written the files that were written; null if the export was made before catalog V8
     * @param layoutVersions by name, the version of each source from which the exported files took extra columns
     */
    public record Sent(
            @JsonProperty("withholdings") int withholdings,
            @JsonProperty("bounces") int bounces,
            @JsonProperty("written") @Nullable Written written,

            @JsonProperty("allowed") @JsonSetter(nulls = Nulls.AS_EMPTY)
            List<String> allowed,

            @JsonProperty("layout_versions") @JsonSetter(nulls = Nulls.AS_EMPTY)
            Map<String, String> layoutVersions)
            implements Contents {}

    public boolean hasLeft() {
        return status != Status.FAILED;
    }
}
