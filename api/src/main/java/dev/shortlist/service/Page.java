package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.shortlist.json.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The offset and limit of one page of a list. */
public record Page(long offset, int limit) {
    public static final Page ALL = new Page(0, Integer.MAX_VALUE);
    public static final int MAX_LIMIT = 10_000;
    private static final int DEFAULT_LIMIT = 100;

    public static Page read(Fields fields) {
        return new Page(
                requireNonNullElse(fields.integer("offset", 0, Integer.MAX_VALUE), 0),
                requireNonNullElse(fields.integer("limit", 1, MAX_LIMIT), DEFAULT_LIMIT));
    }

    public <T> List<T> of(List<T> all) {
        return all.stream().skip(offset).limit(limit).toList();
    }

    /** Returns the exclusive end index of this page in a list of {@code total} items. */
    long end(long total) {
        return Math.min(total, offset + limit);
    }

    /** Where a page lies in its list. */
    public record Position(
            long total,
            long offset,
            int limit,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Long nextOffset) {}

    Position in(long total) {
        return new Position(total, offset, limit, end(total) < total ? Long.valueOf(end(total)) : null);
    }

    long size(long total) {
        return Math.max(0, end(total) - offset);
    }
}
