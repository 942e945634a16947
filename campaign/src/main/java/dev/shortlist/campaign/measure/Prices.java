package dev.shortlist.campaign.measure;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The cost of a contact and the value of a response.
 *
 * @param response the fixed value of a response; null if each response has its own value
 * @param lastInTrial the worst rank that was treated or a control; null if the outcomes have no such arms
 */
record Prices(
        double contact, @Nullable Double response, @Nullable Long lastInTrial) implements Serializable {
    /**
     * Returns the profit of contacting everyone down to a depth. With a control group in the outcomes, responses that would have come
     * anyway earn nothing, and neither do customers ranked below everyone in the experiment. Returns null if the treated or the control
     * group is empty at that depth.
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
