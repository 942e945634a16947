package dev.shortlist.campaign.measure;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The outcomes of the customers in a range of a run's ranks. The treated and control counts leave out customers whose arm is not known. */
record Counts(
        long customers,
        long responders,
        double value,
        double scores,
        long treated,
        long treatedResponders,
        long control,
        long controlResponders,
        double treatedValue,
        double controlValue)
        implements Serializable {
    static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    /** Adds up customers one at a time, with exact sums of money. */
    static final class Running implements Serializable {
        private final long[] customers = new long[Outcome.TREATED + 1];
        private final long[] responders = new long[customers.length];
        private final Money[] values = {new Money(), new Money(), new Money()};
        private final Money value = new Money();
        private double scores;

        /** @param outcome null if the source has no row for the customer */
        void add(double score, @Nullable Outcome outcome) {
            scores += score;
            customers[outcome == null ? Outcome.UNASSIGNED : outcome.group]++;
            if (outcome != null && outcome.responses > 0) {
                responders[outcome.group]++;
                values[outcome.group].add(outcome.value);
                value.add(outcome.value);
            }
        }

        Running add(Running other) {
            for (int group = 0; group < customers.length; group++) {
                customers[group] += other.customers[group];
                responders[group] += other.responders[group];
                values[group].add(other.values[group]);
            }
            value.add(other.value);
            scores += other.scores;
            return this;
        }

        Running copy() {
            return new Running().add(this);
        }

        Counts counts() {
            return new Counts(
                    customers[Outcome.UNASSIGNED] + customers[Outcome.CONTROL] + customers[Outcome.TREATED],
                    responders[Outcome.UNASSIGNED] + responders[Outcome.CONTROL] + responders[Outcome.TREATED],
                    value.toDouble(),
                    scores,
                    customers[Outcome.TREATED],
                    responders[Outcome.TREATED],
                    customers[Outcome.CONTROL],
                    responders[Outcome.CONTROL],
                    values[Outcome.TREATED].toDouble(),
                    values[Outcome.CONTROL].toDouble());
        }
    }

    long others() {
        return customers - responders;
    }

    double rate() {
        return (double) responders / customers;
    }

    /** Returns the treated response rate minus the control's, or null if either arm is empty. */
    @Nullable
    Double uplift() {
        return treated == 0 || control == 0
                ? null
                : (double) treatedResponders / treated - (double) controlResponders / control;
    }

    /** Returns the Qini value: the treated responders minus the number that the control's response rate predicts. */
    double qini() {
        return treatedResponders - (double) controlResponders * treated / control;
    }
}
