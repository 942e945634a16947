package dev.shortlist.scorer;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Columns;
import dev.shortlist.model.Input;
import dev.shortlist.model.InputBinding;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Where in a row each of a model's inputs is. The list is in the order of the inputs. */
record Binding(List<BoundInput> inputs) implements Serializable {
    /** One model input, with the position and the type of the column that supplies it. */
    record BoundInput(String name, int position, DataType type) implements Serializable {}

    /** @param title how messages refer to the rows, such as "the DataFrame" */
    static Binding of(List<Input> inputs, Map<String, String> mapping, StructType schema, String title) {
        List<String> names = List.of(schema.fieldNames());
        Multiset<String> counts = HashMultiset.create(names);
        Columns offered =
                new Columns(title, names, name -> schema.apply(name).dataType().simpleString());
        List<String> columns = InputBinding.bind(inputs, mapping, offered, "The model");
        return new Binding(Streams.zip(inputs.stream(), columns.stream(), (input, column) -> {
                    if (counts.count(column) > 1) {
                        throw ShortlistException.invalid("The model reads the column " + Names.quote(column) + ", and "
                                + title + " has several of that name, as after a join. Drop or rename all but one.");
                    }
                    return new BoundInput(
                            input.name(),
                            schema.fieldIndex(column),
                            schema.apply(column).dataType());
                })
                .toList());
    }
}
