package dev.shortlist.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a document with one long list, an item at a time. Each item, and the rest of the document, is limited to 100,000 tokens. */
final class ItemParser extends JsonParserDelegate {
    private static final int MAX_TOKENS = 100_000;

    private final ObjectReader reader;
    private int tokens;

    ItemParser(ObjectReader reader, byte[] json) throws IOException {
        super(reader.createParser(json));
        this.reader = reader.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    JsonNode readDocument(String listKey, Consumer<JsonNode> eachItem) throws IOException {
        ObjectNode document = Json.object();
        if (nextToken() != JsonToken.START_OBJECT) {
            return hasCurrentToken() ? reader.readTree(this) : document;
        }
        while (nextToken() == JsonToken.FIELD_NAME) {
            String key = currentName();
            if (nextToken() == JsonToken.START_ARRAY && key.equals(listKey)) {
                document.putArray(key);
                readItems(eachItem);
            } else {
                document.set(key, reader.readTree(this));
            }
        }
        if (nextToken() != null) {
            throw new JsonParseException(this, "There is more text after the end of the document");
        }
        return document;
    }

    private void readItems(Consumer<JsonNode> eachItem) throws IOException {
        int outside = tokens;
        while (nextToken() != JsonToken.END_ARRAY) {
            tokens = 0;
            eachItem.accept(reader.readTree(this));
        }
        tokens = outside;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        if (++tokens > MAX_TOKENS) {
            throw ShortlistException.tooLarge("A part of the request has more than " + MAX_TOKENS
                    + " names and values, which is the limit. Send only the inputs of the model.");
        }
        return super.nextToken();
    }
}
