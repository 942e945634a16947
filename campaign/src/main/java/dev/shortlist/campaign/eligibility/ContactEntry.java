package dev.shortlist.campaign.eligibility;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataTypes;

/**
 * A row of the contact history as the one int that a join carries: its days from the send date, and a low bit that says
 * whether it takes back a contact of that day.
 */
final class ContactEntry {
    private ContactEntry() {}

    static Column of(Column days, Column takesBack) {
        return days.multiply(2).plus(takesBack.cast(DataTypes.IntegerType));
    }

    /** The days of one customer's contacts that were not taken back. */
    static int[] daysOfStanding(int[] entries) {
        List<Integer> days = new ArrayList<>();
        Arrays.stream(entries).filter(entry -> (entry & 1) == 0).forEach(entry -> days.add(entry >> 1));
        Arrays.stream(entries)
                .filter(entry -> (entry & 1) == 1)
                .forEach(entry -> days.remove(Integer.valueOf(entry >> 1)));
        return Ints.toArray(days);
    }
}
