package dev.shortlist.console;

import dev.shortlist.service.Services;
import java.util.List;

/** The source, segment and model names that a form offers as choices. */
public record Choices(List<String> sources, List<String> segments, List<String> models) {
    static Choices of(Services services) {
        return new Choices(
                services.sources().names(),
                services.segments().names(),
                services.models().references());
    }
}
