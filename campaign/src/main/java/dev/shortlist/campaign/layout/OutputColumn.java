package dev.shortlist.campaign.layout;

import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.export.Csv;
import dev.shortlist.storage.Field;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One column of an export file.
 *
 * @param place where a customer's value is in their row of the {@link Audience}, which the looked-up cells follow; -1 if {@code texts} has it
 * @param texts the text for each offer and test cell, if the column holds a constant or a code
 * @param seedPlace where a seed address's value is in its row; -1 if the source of the seeds has no such column
 */
record OutputColumn(Field field, int place, Map<Variant, String> texts, int seedPlace) implements Serializable {
    static OutputColumn ofText(String heading, List<Variant> variants, Function<Variant, String> text) {
        Map<Variant, String> texts = new HashMap<>();
        variants.forEach(variant -> texts.put(variant, text.apply(variant)));
        return new OutputColumn(new Field(heading, Field.Type.TEXT), -1, texts, -1);
    }

    static OutputColumn at(Field field, int place) {
        return new OutputColumn(field, place, Map.of(), -1);
    }

    /** Returns this column with the seed addresses' values taken from a field. If its type differs from the customers', the column becomes text. */
    OutputColumn filledBy(List<Field> seeds, int from) {
        Field common = field.sparkType().equals(seeds.get(from).sparkType())
                ? field
                : new Field(field.name(), Field.Type.TEXT);
        return new OutputColumn(common, place, texts, from);
    }

    @Nullable
    Object ofCustomer(@Nullable Object[] row, Variant variant) {
        return place < 0 ? texts.get(variant) : typed(row[place]);
    }

    @Nullable
    Object ofSeed(@Nullable Object[] row, Variant variant) {
        return seedPlace < 0 ? texts.get(variant) : typed(row[seedPlace]);
    }

    private @Nullable Object typed(@Nullable Object value) {
        return value != null && field.type() == Field.Type.TEXT ? Csv.textOf(value) : value;
    }
}
