package dev.shortlist.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.json.Fields;
import dev.shortlist.ranking.Portion;
import dev.shortlist.workspace.Ref;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What holds for every campaign of a workspace.
 *
 * @param holdoutSalt chosen at random the first time, and then kept, so that the holdout stays the same people
 * @param contactCap for the campaigns that have none of their own
 */
public record Settings(
        @JsonProperty("holdout") @Nullable Portion holdout,
        @JsonProperty("holdout_salt") String holdoutSalt,
        @JsonProperty("contact_cap") @Nullable ContactCap contactCap,
        @JsonProperty("past_contacts") List<PastContacts> pastContacts) {
    static final Settings NONE = new Settings(null, "", null, List.of());

    /** A source with a row for each contact that was made outside Shortlist, and its column of dates. */
    public record PastContacts(
            @JsonProperty("source") String source,
            @JsonProperty("date") String date) {}

    public static Settings read(Fields fields, Settings before, Collection<String> sources) {
        return new Settings(
                fields.parsed("holdout", Amounts::percentage),
                requireNonNullElse(
                        fields.text("holdout_salt"),
                        before.holdoutSalt.isEmpty() ? UUID.randomUUID().toString() : before.holdoutSalt),
                fields.object("contact_cap", ContactCap::read),
                fields.objects("past_contacts", past -> {
                    past.checked("source", name -> Ref.source(name).requireAmong(sources));
                    return new PastContacts(past.required("source"), past.required("date"));
                }));
    }
}
