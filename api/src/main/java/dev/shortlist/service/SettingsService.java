package dev.shortlist.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import java.util.Collection;
import java.util.List;

/** The one set of settings that holds for all campaigns. */
public final class SettingsService extends DefinedKind<Settings> {
    private final Campaigns campaigns;

    SettingsService(ScoringEngine engine, Campaigns campaigns, AuditLog audit) {
        super(engine, campaigns.settingsDefinitions(), audit);
        this.campaigns = campaigns;
    }

    @Override
    public String name() {
        return "settings";
    }

    @Override
    public String plural() {
        return name();
    }

    @Override
    public List<String> columns() {
        return List.of("name", "holdout", "contact_cap");
    }

    @Override
    Settings read(Fields fields) {
        return read(
                fields,
                engine.sources().definitions().names(),
                engine.segments().names());
    }

    Settings read(Fields fields, Collection<String> sources, Collection<String> segments) {
        return Settings.read(fields, campaigns.settings(), sources, segments);
    }

    @Override
    public ObjectNode show(Caller caller, String name) {
        return definitions.names().isEmpty() ? Json.object() : super.show(caller, name);
    }

    @Override
    public void remove(Caller caller, String name) {
        throw ShortlistException.invalid(
                "The settings hold the holdout's salt, so they stay. To switch them off, apply settings: {exclude: []}.");
    }

    @Override
    void requireRight(Caller caller, String name) {
        caller.require(Role.ADMIN, "change the workspace's settings");
    }
}
