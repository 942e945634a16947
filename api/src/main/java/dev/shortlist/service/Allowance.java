package dev.shortlist.service;

import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The names of what may look broken for one list, which the caller has the right to allow. */
record Allowance(List<String> names) {

    static Allowance of(Caller caller, List<String> names, Settings settings) {
        Stream<String> workspaceRules = Stream.concat(
                settings.exclude().stream().map(Exclusion::name),
                settings.pastContacts().stream().map(Settings.PastContacts::source));
        caller.may().allow(names, workspaceRules.toList()).require();
        return new Allowance(names);
    }

    /** To end an entry of the audit log. */
    @Override
    public String toString() {
        return names.isEmpty() ? "" : ", allowing " + names;
    }
}
