package dev.shortlist.console;

import com.google.common.base.Ascii;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A validation error, as a console page shows it.
 *
 * @param field the name of the control, or group of controls, to show the error beside; empty for the whole form
 * @param remedies the names of the controls that can fix the error
 * @param links links to the other pages on which the error can be fixed
 */
record Mistake(String field, String message, List<String> remedies, List<Link> links) {
    record Link(String text, String path) {}

    static List<Mistake> of(ShortlistException failure, Form form, Function<Message, String> wording) {
        return failure.problems().stream()
                .map(problem -> {
                    String message = wording.apply(problem.atField());
                    List<Remedy> remedies = problem.atField().parts().stream()
                            .flatMap(part -> Stream.ofNullable(part.remedy()))
                            .toList();
                    return new Mistake(
                            form.controlOf(problem.field()),
                            message.matches("(?s)[a-z]+_.*")
                                    ? message
                                    : Ascii.toUpperCase(message.substring(0, 1)) + message.substring(1),
                            remedies.stream()
                                    .filter(remedy -> linkOf(remedy) == null)
                                    .map(Remedy::name)
                                    .toList(),
                            remedies.stream()
                                    .flatMap(remedy -> Stream.ofNullable(linkOf(remedy)))
                                    .toList());
                })
                .toList();
    }

    private static @Nullable Link linkOf(Remedy remedy) {
        List<String> values = remedy.values();
        return switch (remedy.kind()) {
            case OPTION, FLAG, SOURCE_SETTING, MAP -> null;
            case ACCEPT ->
                new Link("Open " + remedy.name() + " " + values.get(0), "/" + remedy.name() + "s/" + values.get(0));
            case EXPORT, APPROVE -> new Link("Open release " + values.get(0), "/releases/" + values.get(0));
            case CHAMPION -> new Link("Open model " + values.get(0), "/models/" + values.get(0));
            case SCORE -> new Link("Start a run", "/runs?segment=" + values.get(0) + "&model=" + values.get(1));
        };
    }
}
