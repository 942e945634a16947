package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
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
        String aliases = model.aliases().entrySet().stream()
                .map(alias -> alias.getKey() + " is @" + alias.getValue())
                .collect(joining(", "));
        List<String> versions = Lists.transform(model.versions(), each -> Integer.toString(each.version()));
        return facts(model.current())
                + line("Aliases", aliases)
                + line("Versions", Names.list(versions))
                + inputs(model.current());
    }

    private static String facts(ModelVersion version) {
        ModelDescription file = version.description();
        String ranking = file.ranksBy() == null
                ? "not chosen yet: pass --class or --output"
                : Names.shorten(file.ranksBy()) + (version.ascending() ? ", lowest first" : ", highest first");
        String verified = file.verified() ? "yes, by the test rows in the file" : "no: the file carries no test rows";
        return version + "\n" + line("SHA-256", version.sha256()) + line("Ranking", ranking)
                + line("Parts", Names.list(requireNonNullElse(file.parts(), List.of())))
                + line(
                        "Source",
                        file.conversion() == null
                                ? ""
                                : "converted from " + file.conversion().library())
                + line("Classes", Names.list(file.classes())) + line("Outputs", Names.list(file.outputs()))
                + line("Engine", file.engine() == null ? "" : file.engine() + ": " + file.engineReason())
                + line("Verified", verified)
                + file.notes().stream()
                        .map(note -> line("Note", note.replaceAll("\\p{Cc}", " ")))
                        .collect(joining());
    }

    private static String inputs(ModelVersion version) {
        TextTable table = new TextTable(List.of("input", "type", "valid"));
        for (ModelDescription.InputField input : version.description().inputs()) {
            String values = Names.list(requireNonNullElse(input.validValues(), List.of()));
            table.add(input.name(), input.type(), input.validRange() != null ? input.validRange() : values);
        }
        return "\n" + table;
    }

    private static String line(String label, String value) {
        return value.isEmpty() ? "" : formatted("  %-9s %s%n", label, value);
    }
}
