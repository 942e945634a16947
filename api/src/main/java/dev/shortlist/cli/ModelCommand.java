package dev.shortlist.cli;

import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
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

    @Command(
            name = "add",
            sortOptions = false,
            description =
                    "Check a PMML file and store it as the next version. The same bytes and ranking again make no new one.",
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
                    main().services().models().add(CALLER, name, () -> ModelFiles.read(file), ranking::toOverrides);
            ModelVersion current = engine().models().resolve(name);
            String note = current.version() == added.version().version()
                    ? ""
                    : "\nPlain " + name + " still means " + current + ". To change that: shortlist model alias " + name
                            + " champion " + added.version().version();
            return main().print(
                            added,
                            () -> (added.created() ? "Added " : "Already stored as ")
                                    + ModelText.of(added.version())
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
            ModelDetails target = main().services().models().alias(CALLER, name, alias, () -> version);
            return main().print(target, () -> name + "@" + alias + " is now " + target.current());
        }
    }
}
