package dev.shortlist.campaign.measure;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a contact costs and a response brings.
 *
 * @param response null if each brings its own value
 */
record Prices(double contact, @Nullable Double response) implements Serializable {
    double profit(Counts contacted) {
        return (response == null ? contacted.value() : response * contacted.responders())
                - contact * contacted.customers();
    }
}
