package dev.shortlist.scorer;

import com.google.common.collect.MapMaker;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Reject;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A SQL function that scores one struct. Spark does not show such a function its argument's type until the first row,
 * so the model's inputs are bound to the struct's fields then.
 */
final class SqlFunction implements UDF1<@Nullable Object, @Nullable Object> {
    /** Whether the SQL function returns a row's score, or the reason why the row has no score. */
    enum Answer {
        SCORE,
        REJECT_REASON
    }

    private final ShippedModel model;
    private final Map<String, String> mapping;
    private final Answer answer;

    /** A scorer for each place in a query that calls the function. The keys are weak, and so are compared by identity. */
    private transient @Nullable Map<StructType, RowScorer> scorers;

    SqlFunction(ShippedModel model, Map<String, String> mapping, Answer answer) {
        this.model = model;
        this.mapping = mapping;
        this.answer = answer;
    }

    /** Scores one row. The method is synchronized because, although each task has its own copy of the function, the driver's threads share one when they evaluate constant rows. */
    @Override
    public synchronized @Nullable Object call(@Nullable Object argument) {
        if (argument == null) {
            return answer == Answer.SCORE ? null : "the struct is null";
        }
        if (!(argument instanceof Row struct)) {
            throw new IllegalArgumentException(
                    "The function takes one struct of columns, such as struct(*) or struct(age, income).");
        }
        Batch batch = Mistakes.explain(() -> {
            RowScorer scorer = scorerFor(struct.schema());
            scorer.add(struct);
            return scorer.score();
        });
        Reject reject = batch.rejectOf(0);
        return switch (answer) {
            case SCORE -> reject == null ? batch.scoreOf(0) : null;
            case REJECT_REASON -> Objects.toString(reject, null);
        };
    }

    private RowScorer scorerFor(StructType struct) {
        if (scorers == null) {
            scorers = new MapMaker().weakKeys().concurrencyLevel(1).makeMap();
        }
        return scorers.computeIfAbsent(
                struct,
                unused -> new RowScorer(
                        model.newBatch(1), Binding.of(model.load().inputs(), mapping, struct, "the struct")));
    }
}
