package dev.shortlist.service;

import dev.shortlist.Message;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Permission;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.SelectionSummary;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.SourceDefinition;

/** Looks up who uploaded a file, which {@link AccessControl} needs to decide who may see single customers. */
record CustomerAccess(ScoringEngine engine) {
    boolean isOwn(Caller caller, SourceDefinition source) {
        return engine.sources().uploads().isFrom(source, caller.actor().id());
    }

    boolean isOwn(Caller caller, String source) {
        SourceDefinition definition =
                engine.sources().definitions().findDefinition(source).orElse(null);
        return definition != null && isOwn(caller, definition);
    }

    Permission to(Caller caller, Run run) {
        return caller.may().seeCustomersOfRun(isOwn(caller, run.spec().source().definition()));
    }

    Message.Clearance clearance(Caller caller, Run run) {
        return caller.clearance() == Message.Clearance.EVERYONE
                        && to(caller, run).isGranted()
                ? Message.Clearance.CUSTOMER_DATA
                : caller.clearance();
    }

    /**
     * Redacts the summary of a preview or release for a modeler. It removes the groups, which are named by customers' column values,
     * and any offer plan whose profit sums a customer column.
     */
    static SelectionSummary shown(Caller caller, SelectionSummary summary, Campaign campaign) {
        if (caller.may().seeCustomers().isGranted()) {
            return summary;
        }
        boolean sumsValues = campaign.offers().values().stream().anyMatch(offer -> offer.constantValue() == null);
        Waterfall totals = summary.totals().withGroups(null);
        return summary.with(sumsValues ? totals.withPlan(null) : totals);
    }
}
