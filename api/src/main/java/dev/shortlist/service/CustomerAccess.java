package dev.shortlist.service;

import dev.shortlist.Message;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.SelectionSummary;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.SourceDefinition;

/**
 * Who may see single customers. A model can copy any column into its score, so a modeler sees only figures, except of a
 * file that they uploaded themselves.
 */
record CustomerAccess(ScoringEngine engine) {
    boolean isOwn(Caller caller, SourceDefinition source) {
        return engine.sources().uploads().isFrom(source, caller.name());
    }

    boolean isOwn(Caller caller, String source) {
        return engine.sources()
                .definitions()
                .find(source)
                .filter(entry -> isOwn(caller, entry.definition()))
                .isPresent();
    }

    boolean allows(Caller caller, Run run) {
        return caller.seesCustomerData() || isOwn(caller, run.spec().source().definition());
    }

    Message.Clearance clearance(Caller caller, Run run) {
        return !caller.seesCustomerData() && allows(caller, run) ? Message.Clearance.CUSTOMER_DATA : caller.clearance();
    }

    void require(Caller caller, Run run) {
        if (!allows(caller, run)) {
            caller.require(Role.ANALYST, "see single customers, other than in a file of their own");
        }
    }

    /**
     * A preview or a release. For a modeler, it has no kept values that name its groups, and no profit that adds up a
     * kept column.
     */
    static SelectionSummary shown(Caller caller, SelectionSummary summary, Campaign campaign) {
        if (caller.seesCustomerData()) {
            return summary;
        }
        boolean sumsValues = campaign.offers().values().stream().anyMatch(offer -> offer.constantValue() == null);
        return summary.with(summary.totals()
                .withoutGroups(sumsValues ? null : summary.totals().plan()));
    }
}
