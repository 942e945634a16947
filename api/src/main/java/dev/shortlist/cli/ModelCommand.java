package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.service.ModelService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "model",
        description = "Add a version of a model, move an alias, or check a file against known results.",
        subcommands = {ModelCommand.Add.class, ModelCommand.Alias.class, ModelCheckCommand.class},
        footer = {"  shortlist model add bakery bakery.pmml", "  shortlist model alias bakery champion 3"})
final class ModelCommand {
    private ModelCommand() {}

    @Command(
            name = "add",
            description =
                    "Check a PMML, XGBoost or LightGBM file or a formula, and store it as the next version. An unchanged file and ranking add no version.",
            footer = {
                "  shortlist model add bakery bakery.pmml",
                "  shortlist model add churn churn.ubj",
                "  shortlist model add share --formula \"bakery_spend / total_spend\"",
                "  shortlist model add risk risk.pmml.gz --class bad --ascending",
                "  shortlist model add uplift --formula \"treated - untreated\""
            })
    static final class Add extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME")
        private String name;

        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE")
        private @Nullable String file;

        @Option(
                names = "--formula",
                paramLabel = "EXPR",
                description = "In place of a file, arithmetic over columns and the scores of other models.")
        private @Nullable String formula;

        @Mixin
        private RankOptions ranking;

        @Override
        public Integer call() {
            if ((file == null) == (formula == null)) {
                throw ShortlistException.invalid("Give either a model file or --formula.");
            }
            RankOverrides rankBy = ranking.toOverrides();

            if (formula != null && (rankBy.classLabel() != null || rankBy.output() != null)) {
                throw ShortlistException.invalid("A formula has one score. Leave out --class and --output.");
            }
            ModelService models = main().services().models();
            ModelService.Upload upload = file == null
                    ? models.addFormula(CALLER, name, () -> requests().formula(name, flags("formula", "ascending")))
                    : models.add(CALLER, name, () -> ModelFiles.read(requireNonNull(file)), () -> rankBy);
            Models.Added added = upload.added();
            String note = upload.note() == null ? "" : "\n" + upload.note();
            return print(
                    upload,
                    () -> (added.created() ? "Added " : "Already stored as ") + ModelText.of(added.version()) + note);
        }
    }

    @Command(
            name = "alias",
            description = "Point an alias at a version. A model's plain name means its champion.",
            footer = {"  shortlist model alias bakery champion 3", "  shortlist model alias bakery champion challenger"
            })
    static final class Alias extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME")
        private String name;

        @Parameters(index = "1", paramLabel = "ALIAS")
        private String alias;

        @Parameters(index = "2", paramLabel = "VERSION", description = "A number, or another alias.")
        private String version;

        @Option(
                names = "--confirm",
                description = "Move the alias even if the version cannot score the segments that use it.")
        private boolean confirm;

        @Override
        public Integer call() {
            ModelService.Aliased moved = existingServices()
                    .models()
                    .alias(CALLER, name, alias, () -> new ModelService.AliasRequest(version, Confirmation.of(confirm)));
            return print(
                    moved,
                    () -> name + "@" + alias + " is now " + moved.target().current()
                            + (moved.note() == null ? "" : "\n" + moved.note()));
        }
    }
}
