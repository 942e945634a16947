package dev.shortlist.campaign.measure;

import java.io.Serializable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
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

    /** Returns a row of counts for each value of the column, for {@link #of} to read. The column is renamed {@code stretch}. */
    static Dataset<Row> by(Column stretch, Dataset<Row> customers) {
        Column responded = functions.col(Outcomes.RESPONSES).gt(0);
        Column treated = functions.col(Outcomes.TREATED);
        return customers
                .groupBy(stretch.as("stretch"))
                .agg(
                        functions.count(responded),
                        functions.count_if(responded),
                        functions.sum(Outcomes.VALUE).cast(DataTypes.DoubleType),
                        functions.sum("score"),
                        functions.count_if(treated),
                        functions.count_if(treated.and(responded)),
                        functions.count_if(functions.not(treated)),
                        functions.count_if(functions.not(treated).and(responded)),
                        valueOf(treated),
                        valueOf(functions.not(treated)));
    }

    private static Column valueOf(Column arm) {
        return functions
                .sum(functions.when(arm, functions.col(Outcomes.VALUE)).otherwise(0))
                .cast(DataTypes.DoubleType);
    }

    static Counts of(Row row) {
        return new Counts(
                row.getLong(1),
                row.getLong(2),
                row.getDouble(3),
                row.getDouble(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getDouble(9),
                row.getDouble(10));
    }

    Counts plus(Counts other) {
        return new Counts(
                customers + other.customers,
                responders + other.responders,
                value + other.value,
                scores + other.scores,
                treated + other.treated,
                treatedResponders + other.treatedResponders,
                control + other.control,
                controlResponders + other.controlResponders,
                treatedValue + other.treatedValue,
                controlValue + other.controlValue);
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
