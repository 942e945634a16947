package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.registry.ModelDescription;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelVersion;
import java.util.List;

/** Formats a model version as text for the terminal. */
final class ModelText {
    private ModelText() {}

    static String of(ModelVersion version) {
        return facts(version) + inputs(version);
    }

    static String of(ModelDetails model) {
        return facts(model.current())
                + line(
                        "Aliases",
                        model.aliases().entrySet().stream()
                                .map(alias -> alias.getKey() + " is @" + alias.getValue())
                                .collect(joining(", ")))
                + line(
                        "Versions",
                        Names.list(model.versions().stream()
                                .map(each -> Integer.toString(each.version()))
                                .toList()))
                + inputs(model.current());
    }

    private static String facts(ModelVersion version) {
        ModelDescription file = version.description();
        return version + "\n" + line("SHA-256", version.sha256())
                + line(
                        "Ranking",
                        file.ranksBy() == null
                                ? "not chosen yet: pass --class or --output"
                                : Names.shorten(file.ranksBy())
                                        + (version.ascending() ? ", lowest first" : ", highest first"))
                + line("Parts", Names.list(requireNonNullElse(file.parts(), List.of())))
                + line("Classes", Names.list(file.classes())) + line("Outputs", Names.list(file.outputs()))
                + line("Engine", file.engine() == null ? "" : file.engine() + ": " + file.engineReason())
                + line(
                        "Verified",
                        file.verified() ? "yes, by the test rows in the file" : "no: the file carries no test rows");
    }

    private static String inputs(ModelVersion version) {
        TextTable table = new TextTable(List.of("input", "type", "valid"));
        version.description()
                .inputs()
                .forEach(input -> table.add(
                        input.name(),
                        input.type(),
                        input.validRange() != null
                                ? input.validRange()
                                : Names.list(requireNonNullElse(input.validValues(), List.of()))));
        return "\n" + table;
    }

    private static String line(String label, String value) {
        return value.isEmpty() ? "" : formatted("  %-9s %s%n", label, value);
    }
}
