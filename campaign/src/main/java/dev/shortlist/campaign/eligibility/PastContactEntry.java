package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * A contact that was made outside Shortlist, packed into one int for a join: its days from the send date, whether its date
 * is unreadable, and its channel. The int is negative, which tells it from an entry of the {@link ContactHistory}.
 */
final class PastContactEntry {
    private static final int UNDATED = Channel.CODES;
    private static final int ENTRIES_PER_DAY = 2 * UNDATED;
    private static final int ON_THE_SEND_DATE = Integer.MIN_VALUE / 2;

    /** A date that is further from the send date than this is moved closer, so that it fits in the packed int. The moved date stays outside every cap's window. */
    private static final int MAX_DAYS = 1_000_000;

    /** The packed int of a past contact that an erasure removed, whose date and channel are no longer known. */
    static final int UNKNOWN = ON_THE_SEND_DATE + UNDATED;

    private PastContactEntry() {}

    /** Returns a Spark column that packs each past contact's date and channel into one int, as this class describes. */
    static Column of(Table table, Settings.PastContacts past, LocalDate sendDate) {
        Column sent = table.dates(table.column(past.date()));
        // The year 27 is a mistyped 2027. The year 1 stands for never.
        Column plausible = functions.when(functions.not(functions.year(sent).between(2, 999)), sent);
        Column days = functions.datediff(plausible, functions.lit(sendDate));
        Column bounded = functions.greatest(functions.lit(-MAX_DAYS), functions.least(days, functions.lit(MAX_DAYS)));
        Column entry = functions
                .when(days.isNull(), UNKNOWN)
                .otherwise(bounded.multiply(ENTRIES_PER_DAY).plus(ON_THE_SEND_DATE));
        String column = past.channelColumn();
        if (column == null) {
            return entry.plus(Channel.codeOf(past.fixedChannel()));
        }
        Column names =
                table.withoutMarkers(table.column(column), marker -> false).cast(DataTypes.StringType);
        return entry.plus(Spark.udf(
                names,
                DataTypes.IntegerType,
                (String name) -> name == null || name.isBlank()
                        ? 0
                        : Channel.find(name).map(Channel::codeOf).orElse(Channel.UNKNOWN_CODE)));
    }

    static boolean isUndated(int entry) {
        return (entry & UNDATED) != 0;
    }

    static boolean hasUnknownChannel(int entry) {
        return Math.floorMod(entry, Channel.CODES) == Channel.UNKNOWN_CODE;
    }

    /** @param own the contact that is to be added; a contact whose date cannot be read counts on the same days as {@code own} */
    static CapCheck.Contact toContact(int entry, CapCheck.Contact own) {
        CapCheck.Contact contact = isUndated(entry)
                ? own
                : CapCheck.Contact.on(own.sendDay() + Math.floorDiv(entry - ON_THE_SEND_DATE, ENTRIES_PER_DAY));
        return contact.by(Channel.ofCode(Math.floorMod(entry, Channel.CODES)));
    }
}
