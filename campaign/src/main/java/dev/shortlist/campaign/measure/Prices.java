package dev.shortlist.campaign.measure;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a contact costs and a response brings.
 *
 * @param response null if each brings its own value
 * @param lastInTrial the worst rank that was treated or a control; null if the outcomes have no such arms
 */
record Prices(
        double contact, @Nullable Double response, @Nullable Long lastInTrial) implements Serializable {
    /**
     * What contacting everyone down to a depth would earn. With a trial, responses that would have come anyway earn
     * nothing, and neither do customers below all who were in it. Null at a depth that lacks one of its arms.
     */
    @Nullable
    Double profit(Counts contacted) {
        double cost = contact * contacted.customers();
        if (lastInTrial == null || contacted.customers() == 0) {
            return (response == null ? contacted.value() : response * contacted.responders()) - cost;
        }
        Double uplift = contacted.uplift();
        if (uplift == null) {
            return null;
        }
        double perHead = response == null
                ? contacted.treatedValue() / contacted.treated() - contacted.controlValue() / contacted.control()
                : response * uplift;
        return perHead * Math.min(contacted.customers(), lastInTrial) - cost;
    }
}
