package dev.shortlist.campaign.measure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import java.util.List;

/** What a stored evaluation says of the depths of a preview. */
public final class DepthEstimates {
    private DepthEstimates() {}

    /** Adds to each depth the gain and profit that the evaluation found down to its rank. */
    public static void addTo(ObjectNode preview, JsonNode evaluation) {
        preview.set("evaluation", evaluation.path("evaluation"));
        preview.path("depths")
                .forEach(depth -> ((ObjectNode) depth)
                        .setAll(at(evaluation.path("curve"), depth.path("rank").asLong())));
    }

    /** On a straight line between the points of the curve. */
    private static ObjectNode at(JsonNode curve, long rank) {
        JsonNode above = Json.object();
        for (JsonNode below : curve) {
            if (below.path("customers").asLong() >= rank) {
                double part = (rank - above.path("customers").asDouble())
                        / (below.path("customers").asDouble()
                                - above.path("customers").asDouble());
                ObjectNode json = Json.object();
                for (String figure : List.of("gain", "profit")) {
                    if (below.has(figure)) {
                        json.put(
                                figure,
                                (1 - part) * above.path(figure).asDouble()
                                        + part * below.path(figure).asDouble());
                    }
                }
                return json;
            }
            above = below;
        }
        throw new IllegalArgumentException("The curve ends before rank " + rank);
    }
}
