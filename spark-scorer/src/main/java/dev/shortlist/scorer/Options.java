package dev.shortlist.scorer;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.gson.annotations.SerializedName;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer.Request;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * The choices that a user has made for a {@link Scorer}. A saved scorer has them as JSON, so the keys must not change.
 *
 * @param mapping the column for each model input that is not read from the column of its own name
 * @param reference whether to score with JPMML in place of the compiled model
 */
@RecordBuilder
record Options(
        @SerializedName("class") @Nullable String classLabel,
        @SerializedName("output") @Nullable String output,
        @SerializedName("extra_outputs") List<ExtraOutput> extraOutputs,
        @SerializedName("map") Map<String, String> mapping,
        @SerializedName("score_column") String scoreColumn,
        @SerializedName("reject_column") String rejectColumn,
        @SerializedName("reference") boolean reference)
        implements OptionsBuilder.With {
    static final Options DEFAULT = new Options(null, null, List.of(), Map.of(), "score", "reject_reason", false);

    /** A model output that is added beside the score, and the name of its column. */
    record ExtraOutput(
            @SerializedName("output") String output,
            @SerializedName("column") String column) {}

    Options {
        extraOutputs = List.copyOf(extraOutputs);
        mapping = ImmutableMap.copyOf(mapping);
    }

    Options plusExtraOutput(ExtraOutput extra) {
        return withExtraOutputs(
                Stream.concat(extraOutputs.stream(), Stream.of(extra)).toList());
    }

    Options plusMapping(String input, String column) {
        return withMapping(ImmutableMap.<String, String>builder()
                .putAll(mapping)
                .put(input, column)
                .buildKeepingLast());
    }

    /** Returns what the model is to compute. Throws if the model has no such class or output. */
    Request request(Results results) {
        return new Request(
                results.resolve(new RankBy(classLabel, output, false)),
                extraOutputs.stream()
                        .map(extra -> results.require(extra.output))
                        .toList());
    }

    /** Returns the columns that scoring adds: the score, the reject reason, and then each extra output. */
    Stream<StructField> addedColumns(Results results) {
        Stream<DataType> extraTypes = request(results).kept().stream().map(result -> switch (results.typeOf(result)) {
            case INTEGER -> DataTypes.IntegerType;
            case DOUBLE -> DataTypes.DoubleType;
            case BOOLEAN -> DataTypes.BooleanType;
            default -> DataTypes.StringType;
        });
        return Streams.zip(
                addedNames(),
                Stream.concat(Stream.of(DataTypes.DoubleType, DataTypes.StringType), extraTypes),
                (name, type) -> DataTypes.createStructField(name, type, true));
    }

    /** Throws if an added column would have the name of another column. Spark ignores letter case in names. */
    void requireFreeNames(List<String> columns) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(columns);
        for (String name : addedNames().toList()) {
            if (!taken.add(name)) {
                throw ShortlistException.invalid(
                        "The result would have two columns named " + Names.quote(name)
                                + ". Drop or rename the DataFrame's column, or name the added column with withScoreColumn, withRejectColumn or withExtraOutput.");
            }
        }
    }

    private Stream<String> addedNames() {
        return Stream.concat(
                Stream.of(scoreColumn, rejectColumn), extraOutputs.stream().map(ExtraOutput::column));
    }
}
