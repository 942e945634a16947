package dev.shortlist.service;

import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Permission;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.engine.ScoringEngine;
import java.util.Optional;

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

    /** Returns the stored settings, or empty if the workspace has never saved any. */
    public Optional<Definitions.Entry<Settings>> stored() {
        return definitions.find(Campaigns.SETTINGS);
    }

    public Settings current() {
        return campaigns.settings();
    }

    @Override
    public void remove(Caller caller, String name) {
        throw ShortlistException.invalid(
                "The settings cannot be removed, because they hold the salt that decides who is in the holdout."
                        + " To switch them off, apply settings: {exclude: []}.");
    }

    @Override
    public Permission permission(Caller caller, String name) {
        return caller.may().changeSettings();
    }
}
