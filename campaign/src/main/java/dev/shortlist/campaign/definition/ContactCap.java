package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.shortlist.json.Fields;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A limit on contacts with one customer in any window of consecutive calendar days, such as 2 contacts in 7 days.
 *
 * @param channel the channel whose contacts the cap counts and limits; null for all contacts
 */
public record ContactCap(
        @JsonProperty("contacts") int contacts,
        @JsonProperty("days") int days,
        @JsonProperty("channel") @Nullable Channel channel)
        implements Serializable {
    private static final int MAX_IN_A_LIST = 20;

    /** Marks a list of caps that is stored and shown as users write it: one cap as an object, and several as a list. */
    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonFormat(
            with = {
                JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED
            })
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    @JsonSetter(nulls = Nulls.AS_EMPTY)
    @interface OneOrSeveral {}

    /** Reads the key {@code contact_cap}, which holds one cap or a list of caps. */
    static List<ContactCap> readAll(Fields fields) {
        List<ContactCap> caps = fields.isObject("contact_cap")
                ? Stream.ofNullable(fields.object("contact_cap", ContactCap::read))
                        .toList()
                : fields.objects("contact_cap", ContactCap::read);
        if (caps.size() > MAX_IN_A_LIST) {
            fields.problem("contact_cap", "there can be up to " + MAX_IN_A_LIST + " contact caps.");
        }
        return caps;
    }

    private static ContactCap read(Fields fields) {
        Stream.of("contacts", "days").forEach(fields::required);
        return new ContactCap(
                requireNonNullElse(fields.integer("contacts", 1, 1000), 1),
                requireNonNullElse(fields.integer("days", 1, 3660), 1),
                Channel.read(fields));
    }
}
