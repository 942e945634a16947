package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.display.Grids;
import dev.shortlist.json.Json;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.run.store.Runs;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.Kind;
import dev.shortlist.service.ReleaseView;
import dev.shortlist.service.RunView;
import dev.shortlist.service.SettingsService;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Show one item in full, such as a model or a run.",
        footer = {"  shortlist show model bakery@2", "  shortlist show run 12"})
final class ShowCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "KIND", description = ListCommand.KINDS)
    private String kindName;

    @Parameters(index = "1", paramLabel = "NAME", description = "Its name or number.")
    private String name;

    @Override
    public Integer call() {
        Kind<?> kind = existingServices().kind(kindName);
        boolean noSettings =
                kind instanceof SettingsService settings && settings.stored().isEmpty();
        Object shown = noSettings ? Map.of() : kind.show(CALLER, name);
        return print(shown, () -> text(shown));
    }

    private String text(Object shown) {
        if (shown instanceof ModelDetails model) {
            return ModelText.of(model);
        } else if (shown instanceof RunView run) {
            List<Runs.PieceTiming> pieces = requireNonNull(run.slowestPieces());
            return RunText.summary(engine().runs().get(run.run()))
                    + (pieces.isEmpty() ? "" : "\n" + TextTable.of(Grids.pieces("slowest pieces", pieces)));
        } else if (shown instanceof ErasureService.View erasure) {
            return EraseCommand.text(erasure);
        } else if (shown instanceof ReleaseView release) {
            return CampaignText.of(release);
        } else if (shown instanceof Measurements.Stored<?> stored) {
            return MeasurementText.of(stored);
        }
        return Json.yaml(shown);
    }
}
