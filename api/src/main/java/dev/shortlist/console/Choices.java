package dev.shortlist.console;

import dev.shortlist.service.Services;
import java.util.List;

/** The names that a form offers. */
public record Choices(List<String> sources, List<String> segments, List<String> models) {
    static Choices of(Services services) {
        return new Choices(
                services.sources().names(),
                services.segments().names(),
                services.models().references());
    }
}
