package dev.shortlist.cli;

import static dev.shortlist.display.Numbers.count;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.release.ContactExporter;
import dev.shortlist.export.Written;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ExportService;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        abbreviateSynopsis = true,
        description =
                "Write a release's list again, without those who have opted out since; the keys of the holdout; or the contact history.",
        footer = {
            "  shortlist export 3 --out offer.csv",
            "  shortlist export --holdout --segment households --out holdout.csv",
            "  shortlist export --contacts --from 2027-01-01 --to 2027-01-31 \\",
            "      --out contacts.parquet"
        })
final class ExportCommand extends Subcommand {
    private record HoldoutOutput(
            String segment,
            long count,
            @Nullable String checksum,
            @JsonUnwrapped Destinations.Sent sent) {}

    private record ContactsOutput(
            @JsonUnwrapped ContactExporter.Summary written,
            @Nullable String out,
            @Nullable String outTable) {}

    @Parameters(paramLabel = "RELEASE", arity = "0..1", description = "The release's number.")
    private @Nullable String id;

    @Option(names = "--holdout", description = "In place of a release, the held-out customers of --segment.")
    private boolean holdout;

    @Option(names = "--segment", paramLabel = "NAME", description = "With --holdout, the segment.")
    private @Nullable String segment;

    @Option(names = "--contacts", description = "In place of a release, a row for each contact and control.")
    private boolean contacts;

    @Option(names = "--from", paramLabel = "DATE", description = "With --contacts, the first send date.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "DATE", description = "With --contacts, the last send date.")
    @Nullable
    String to;

    @Option(names = "--allow", paramLabel = "NAME", description = ReleaseCommand.ALLOW)
    private List<String> allow = new ArrayList<>();

    @Mixin
    private OutOptions out;

    @Override
    public Integer call() {
        boolean ofHoldout = holdout || segment != null;
        boolean ofContacts = contacts || from != null || to != null;
        if (id != null && !ofHoldout && !ofContacts) {
            return exportRelease(id);
        } else if (id == null && holdout && segment != null && !ofContacts) {
            return exportHoldout(segment);
        } else if (id == null && contacts && !ofHoldout && allow.isEmpty()) {
            return exportContacts();
        }
        throw ShortlistException.invalid(
                "Say what to export with either a release's number, or --holdout --segment NAME, or --contacts --from DATE --to DATE.");
    }

    private int exportRelease(String release) {
        ExportService exports = existingServices().exports();
        Destinations destinations = out.required(engine(), OutOptions.Rows.RELEASE);
        Destinations.Sent sent = destinations.sent(exports.export(CALLER, release, allow, destinations.all()));
        return print(
                new ReleaseCommand.Output(existingServices().releases().show(CALLER, release), null, sent), sent::text);
    }

    private int exportHoldout(String name) {
        ExportService exports = existingServicesWithSpark().exports();
        Destinations destinations = out.required(engine(), OutOptions.Rows.OTHER);
        Written written = exports.exportHoldout(CALLER, name, allow, destinations.all());
        HoldoutOutput output = new HoldoutOutput(
                name,
                written.files().get(0).count(),
                written.checksum(),
                destinations.sent(written.guardedCells(), null));
        return print(
                output,
                () -> count(output.count) + " customers of segment " + name + " are held out.\n" + output.sent.text());
    }

    private int exportContacts() {
        ContactExporter.Period period = Requests.contactPeriod(flags("from", "to"));
        ExportService exports = existingServicesWithSpark().exports();
        Destinations destinations = out.required(engine(), OutOptions.Rows.OTHER);
        ContactExporter.Summary written = exports.exportContacts(CALLER, () -> period, destinations.all());
        Destinations.Sent sent = destinations.sent(written.guardedCells(), null);
        return print(
                new ContactsOutput(written, sent.out(), sent.outTable()),
                () -> "The send dates from " + period.from() + " to " + period.to() + " have " + count(written.count())
                        + " contacts and controls, in "
                        + count(written.releases().size())
                        + (written.releases().size() == 1 ? " release.\n" : " releases.\n") + sent.text()
                        + CampaignText.warnings(written.warnings()));
    }
}
