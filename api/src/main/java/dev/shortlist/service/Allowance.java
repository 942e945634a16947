package dev.shortlist.service;

import dev.shortlist.Names;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The names of what may look broken for one list, which the caller has the right to allow. */
record Allowance(List<String> names) {

    /** Otherwise any analyst could switch off the workspace's rules while their feeds are empty. */
    static Allowance of(Caller caller, List<String> names, Settings settings) {
        Stream.concat(
                        settings.exclude().stream().map(Exclusion::name),
                        settings.pastContacts().stream().map(Settings.PastContacts::source))
                .filter(names::contains)
                .forEach(rule -> caller.require(Role.ADMIN, "allow the workspace's rule " + Names.quote(rule)));
        return new Allowance(names);
    }

    /** To end an entry of the audit log. */
    @Override
    public String toString() {
        return names.isEmpty() ? "" : ", allowing " + names;
    }
}
