package dev.shortlist.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** Items that are read as they are used, and never held together. In JSON they are a list. */
@JsonSerialize(using = Streamed.AsList.class)
public interface Streamed<T> {
    void forEach(Consumer<T> action);

    /** Writes each item as it comes. */
    final class AsList extends JsonSerializer<Streamed<?>> {
        @Override
        public void serialize(Streamed<?> items, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeStartArray();
            items.forEach(item -> {
                try {
                    provider.defaultSerializeValue(item, out);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.writeEndArray();
        }
    }
}
