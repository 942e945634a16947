package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import java.util.List;

/** A stretch of a list. */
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

    /** The position after this page's last, in a list of that length. */
    long end(long total) {
        return Math.min(total, offset + limit);
    }

    ObjectNode toJson(long total) {
        return Json.object()
                .put("total", total)
                .put("offset", offset)
                .put("limit", limit)
                .put("next_offset", end(total) < total ? Long.valueOf(end(total)) : null);
    }
}
