package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Range;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Amounts;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.measure.DepthEstimates;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Campaigns, and their previews. */
public final class CampaignService extends DefinedKind<Campaign> {
    /** Any other year is a slip of the pen, and would put the release outside every cap's window. */
    private static final Range<Integer> YEARS = Range.closed(1970, 2099);

    private final Releaser releaser;
    private final EvaluationService evaluations;

    CampaignService(
            ScoringEngine engine,
            Campaigns campaigns,
            Releaser releaser,
            EvaluationService evaluations,
            AuditLog audit) {
        super(engine, campaigns.definitions(), audit);
        this.releaser = releaser;
        this.evaluations = evaluations;
    }

    /** Today in UTC, if none is given. */
    public static LocalDate sendDate(@Nullable String text) {
        if (text == null) {
            return LocalDate.now(ZoneOffset.UTC);
        }
        String refusal = Names.quote(text) + " is no send date. Write it like 2027-01-15, with a year from "
                + YEARS.lowerEndpoint() + " to " + YEARS.upperEndpoint() + ".";
        try {
            return Optional.of(LocalDate.parse(text))
                    .filter(date -> YEARS.contains(date.getYear()))
                    .orElseThrow(() -> ShortlistException.invalid(refusal));
        } catch (DateTimeException e) {
            throw ShortlistException.invalid(refusal, e);
        }
    }

    @Override
    public String name() {
        return "campaign";
    }

    @Override
    public List<String> columns() {
        return List.of("name", "segment", "model", "run", "top", "control");
    }

    @Override
    Campaign read(Fields fields) {
        return Campaign.read(fields, engine.segments().names(), engine.models().names());
    }

    /** Checks the request, and returns the long work. */
    public Supplier<ObjectNode> preview(Caller caller, String name, JsonNode request) {
        if (request.hasNonNull("definition")) {
            caller.require(Role.ANALYST, "try rules on the kept columns");
        }
        return Fields.read(request, "The preview", fields -> {
            LocalDate date = requireNonNullElse(fields.parsed("date", CampaignService::sendDate), sendDate(null));
            Portion rate = fields.parsed("expected_rate", Amounts::percentage);
            Campaign draft = fields.object("definition", this::read);
            Releaser.Depths depths = fields.isSet("depths") ? Releaser.Depths.WITH : Releaser.Depths.WITHOUT;
            return () -> {
                ObjectNode json = CustomerAccess.selection(
                        caller, releaser.preview(name, draft != null ? draft : definitions.get(name), date, depths));
                if (draft != null) {
                    json.put(
                            "draft",
                            definitions
                                    .find(name)
                                    .filter(saved ->
                                            Json.write(saved.definition()).equals(Json.write(draft)))
                                    .isEmpty());
                }
                if (json.has("depths")) {
                    evaluations
                            .newestOf(caller, json.path("run").asLong())
                            .filter(newest -> !newest.path("curve").isEmpty())
                            .ifPresent(newest -> DepthEstimates.addTo(json, newest));
                }
                return rate == null
                        ? json
                        : json.put("expected_rate", rate.toString())
                                .put(
                                        "detectable_uplift",
                                        Reporter.detectableUplift(
                                                rate,
                                                json.path("selected").asLong(),
                                                json.path("control").asLong()));
            };
        });
    }
}
