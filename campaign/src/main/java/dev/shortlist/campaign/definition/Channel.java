package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The medium by which a customer is contacted. The set is fixed, so that a typing error cannot get round a consent rule.
 * A campaign, offer, rule or past contact that names no channel has null, which stands for every channel.
 */
public enum Channel {
    EMAIL,
    SMS,
    POST,
    PHONE,
    PUSH;

    /** Every channel's code (see {@link #codeOf}) is below this power of two, so a code fits in the lowest three bits of a packed int. */
    public static final int CODES = 8;

    /** The code of a past contact whose channel is none of these, such as "letter". {@link #ofCode} reads it as no channel. */
    public static final int UNKNOWN_CODE = CODES - 1;

    private static final List<Channel> ALL = List.of(values());

    private static final ImmutableMap<String, Channel> BY_NAME = Maps.uniqueIndex(ALL, Channel::toString);

    /** Returns the names that users write, such as {@code email}. */
    public static List<String> names() {
        return BY_NAME.keySet().asList();
    }

    /** Reads the key {@code channel}, in any letter case and with or without a hyphen, as in "E-Mail". */
    static @Nullable Channel read(Fields fields) {
        return fields.parsed(
                "channel",
                name -> find(name)
                        .orElseThrow(() -> ShortlistException.invalid(
                                Names.quote(name) + " is not a channel. Choose from: " + Names.list(names()) + ".")));
    }

    /** Finds a channel by a name as people type it, such as "E-Mail", or "SMS" in full-width letters. */
    public static Optional<Channel> find(String name) {
        String folded = Names.fold(Normalizer.normalize(name, Normalizer.Form.NFKC));
        return Optional.ofNullable(BY_NAME.get(folded));
    }

    /** Returns whether a rule for one channel applies to a contact by the other: they are the same, or either is null. */
    public static boolean overlap(@Nullable Channel first, @Nullable Channel second) {
        return first == null || second == null || first == second;
    }

    /** Returns a rule's name followed by its channel if it has one, as in "opted out (email)". */
    public static String title(String rule, @Nullable Channel channel) {
        return channel == null ? rule : rule + " (" + channel + ")";
    }

    /** Returns a small number that carries a channel through a join. The number is never stored. */
    public static int codeOf(@Nullable Channel channel) {
        return channel == null ? 0 : ALL.indexOf(channel) + 1;
    }

    public static @Nullable Channel ofCode(int code) {
        return code == 0 || code == UNKNOWN_CODE ? null : ALL.get(code - 1);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
