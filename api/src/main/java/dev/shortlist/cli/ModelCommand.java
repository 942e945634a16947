package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.text.Names;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "model",
        sortOptions = false,
        description = "Add a version of a model, move an alias, or check a file against known results.",
        subcommands = {ModelCommand.Add.class, ModelCommand.Alias.class, ModelCheckCommand.class},
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist model add bakery bakery.pmml", "  shortlist model alias bakery champion 3"})
final class ModelCommand {
    private ModelCommand() {}

    static String describe(ObjectNode model) {
        StringBuilder text = new StringBuilder(
                model.path("name").asText() + "@" + model.path("version").asText() + "\n");
        BiConsumer<String, String> line = (label, value) ->
                text.append(value.isEmpty() ? "" : String.format(Locale.ROOT, "  %-9s %s%n", label, value));
        Function<JsonNode, String> names =
                list -> Names.list(list.valueStream().map(JsonNode::asText).toList());
        line.accept("SHA-256", model.path("sha256").asText());
        line.accept(
                "Ranking",
                model.hasNonNull("ranks_by")
                        ? Names.shorten(model.path("ranks_by").asText())
                                + (model.path("ascending").asBoolean() ? ", lowest first" : ", highest first")
                        : "not chosen yet: pass --class or --output");
        line.accept("Classes", names.apply(model.path("classes")));
        line.accept("Outputs", names.apply(model.path("outputs")));
        line.accept(
                "Engine",
                model.has("engine")
                        ? model.path("engine").asText() + ": "
                                + model.path("engine_reason").asText()
                        : "");
        line.accept(
                "Verified",
                model.path("verified").asBoolean()
                        ? "yes, by the test rows in the file"
                        : "no: the file carries no test rows");
        line.accept(
                "Aliases",
                model.path("aliases")
                        .propertyStream()
                        .map(alias -> alias.getKey() + " is @" + alias.getValue())
                        .collect(joining(", ")));
        line.accept("Versions", Names.list(model.path("versions").findValuesAsText("version")));
        TextTable inputs = new TextTable(List.of("input", "type", "valid"));
        model.path("inputs")
                .forEach(input -> inputs.add(
                        input.path("name").asText(),
                        input.path("type").asText(),
                        input.path("valid_range").asText(names.apply(input.path("valid_values")))));
        return text + "\n" + inputs;
    }

    @Command(
            name = "add",
            sortOptions = false,
            description = "Check a PMML file and store it as the next version. The same bytes again make no new one.",
            footerHeading = "%nExamples:%n",
            footer = {
                "  shortlist model add bakery bakery.pmml",
                "  shortlist model add risk risk.pmml.gz --class bad --ascending"
            })
    static final class Add extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME")
        private String name;

        @Parameters(index = "1", paramLabel = "FILE.pmml")
        private String file;

        @Mixin
        private RankOptions ranking;

        @Override
        public Integer call() {
            Models.Added added =
                    main().services().models().add(CALLER, name, () -> ModelFiles.read(file), ranking::settings);
            ModelVersion current = engine().models().resolve(name);
            String note = current.version() == added.version().version()
                    ? ""
                    : "\nPlain " + name + " still means " + current + ". To change that: shortlist model alias " + name
                            + " champion " + added.version().version();
            return main().print(
                            added.toJson(),
                            () -> (added.created() ? "Added " : "Already stored as ")
                                    + describe(added.toJson())
                                    + note);
        }
    }

    @Command(
            name = "alias",
            sortOptions = false,
            description = "Point an alias at a version. A model's plain name means its champion.",
            footerHeading = "%nExamples:%n",
            footer = {"  shortlist model alias bakery champion 3", "  shortlist model alias bakery champion challenger"
            })
    static final class Alias extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME")
        private String name;

        @Parameters(index = "1", paramLabel = "ALIAS")
        private String alias;

        @Parameters(index = "2", paramLabel = "VERSION", description = "A number, or another alias.")
        private String version;

        @Override
        public Integer call() {
            ObjectNode target = main().services().models().alias(CALLER, name, alias, () -> version);
            return main().print(target, () -> name + "@" + alias + " is now " + name + "@" + target.path("version"));
        }
    }
}
