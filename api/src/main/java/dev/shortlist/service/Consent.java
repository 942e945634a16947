package dev.shortlist.service;

import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.Campaigns;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import dev.shortlist.workspace.Pins;
import dev.shortlist.workspace.Ref;

/** Keeps the segments that hold opt-outs, and the sources under them, out of all hands but an admin's. */
record Consent(ScoringEngine engine, Campaigns campaigns) {
    void requireRightToSegment(Caller caller, String segment) {
        if (!caller.isAdmin() && isConsent(segment)) {
            caller.require(Role.ADMIN, "change segment " + segment + ", which a consent exclusion uses");
        }
    }

    void requireRightToSource(Caller caller, String source) {
        if (!caller.isAdmin()
                && engine.segments().list().stream()
                        .anyMatch(segment -> isConsent(segment.name())
                                && reads(
                                        engine.sources()
                                                .resolve(segment.definition().source()),
                                        source))) {
            caller.require(Role.ADMIN, "change source " + source + ", which a consent exclusion reads");
        }
    }

    /** A release pins the segments of its consent exclusions, and no others. */
    private boolean isConsent(String segment) {
        return campaigns.definitions().list().stream()
                        .flatMap(campaign -> campaign.definition().consentSegments())
                        .anyMatch(segment::equals)
                || engine.workspace().catalog().read(handle -> Pins.holders(handle, Ref.segment(segment))).stream()
                        .anyMatch(holder -> holder.startsWith("release "));
    }

    private static boolean reads(Source source, String name) {
        return name.equals(source.name()) || source.inputs().stream().anyMatch(input -> reads(input, name));
    }
}
