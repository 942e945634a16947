package dev.shortlist.simulation;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.Immutable;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The synthetic customers, campaigns and people of every simulated history. */
final class World {
    /** Customers are numbered from 1. A higher number has a better score. */
    static final int CUSTOMERS = 16;

    /** The one seed who is not a customer. */
    static final int STAFF_SEED = 900;

    /** The customers in a holdout of 25% with the salt "simulation". */
    static final Set<Integer> HELD_OUT = Set.of(1, 2, 9, 12);

    static final LocalDate FIRST_DAY = LocalDate.of(2027, 1, 4);

    /** The channels of the simulation. Null, in their place, stands for no channel. */
    enum Medium {
        EMAIL,
        POST
    }

    record Cap(int contacts, int days, Medium channel) {
        Cap(int contacts, int days) {
            this(contacts, days, null);
        }
    }

    /** An offer, or all of a campaign that has no offers, in which case the name is empty. Its size includes its controls. */
    @Immutable
    record Part(String offer, int size, Medium channel) {}

    /** The workspace's settings. With {@code consentFilter}, they also have the consent rule {@code opted_out = 1}. */
    record Rules(List<Cap> caps, boolean holdout, boolean approval, boolean consentFilter) {
        static final Rules AT_FIRST = new Rules(List.of(new Cap(1, 7)), false, false, false);
    }

    /** A campaign. */
    enum Mailing {
        /** Has controls, seeds and a cap of its own. */
        WEEKLY(2, new Part("", 6, Medium.EMAIL)),
        /** Takes one customer of each household. */
        FLASH(0, new Part("", 4, null)),
        /** Shares out two offers that have different channels. */
        OFFERS(0, new Part("a", 3, Medium.EMAIL), new Part("b", 2, Medium.POST)),
        /** Selects from a copy of the customers that an analyst uploaded. */
        EXTRACT(0, new Part("", 3, null)),
        /** Has no model, and takes a random sample. */
        REMINDER(1, new Part("", 4, Medium.POST));

        final int controls;
        final ImmutableList<Part> parts;

        Mailing(int controls, Part... parts) {
            this.controls = controls;
            this.parts = ImmutableList.copyOf(parts);
        }

        /** Returns the campaign's own caps. */
        List<Cap> caps() {
            return this == WEEKLY ? List.of(new Cap(2, 14)) : List.of();
        }
    }

    enum Person {
        ADMIN,
        ANALYST,
        SECOND_ANALYST,
        MODELER
    }

    /** The state of the models' inputs in the uploaded customers. */
    enum Data {
        GOOD,
        /** Every input is blank, and the models impute it. */
        BLANK,
        /** The inputs of the two best customers are not numbers. */
        UNREADABLE
    }

    /** How another system writes a customer's key in the opt-out list. */
    enum Spelling {
        EXACT("%05d"),
        WITHOUT_ZEROS("%d"),
        SPREADSHEET_FORMULA("=\"%05d\""),
        DIRECTION_MARKS("\u202a%05d\u202c");

        private final String format;

        Spelling(String format) {
            this.format = format;
        }

        String of(int customer) {
            return String.format(Locale.ROOT, format, customer);
        }
    }

    /** The state of a release, as far as its users can tell. CLOSED is rejected, cancelled or superseded. */
    enum Stage {
        PENDING,
        READY,
        EXPORTED,
        CLOSED
    }

    private World() {}

    static int householdOf(int customer) {
        return (customer + 1) / 2;
    }

    /** The best first. */
    static List<Integer> customers() {
        return IntStream.range(0, CUSTOMERS)
                .mapToObj(place -> CUSTOMERS - place)
                .toList();
    }
}
