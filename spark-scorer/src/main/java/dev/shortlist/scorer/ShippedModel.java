package dev.shortlist.scorer;

import dev.shortlist.model.Batch;
import dev.shortlist.model.Scorer.Request;
import dev.shortlist.model.load.LoadedModels;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/**
 * A model on its way to the executors. An executor fetches the broadcast PMML and compiles it only if no earlier task has
 * loaded the model with that hash.
 */
record ShippedModel(String sha256, Broadcast<byte[]> pmml, Request request, boolean reference) implements Serializable {
    static ShippedModel of(SparkSession spark, ModelFile file, Request request, boolean reference) {
        Broadcast<byte[]> pmml =
                JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(file.pmml());
        return new ShippedModel(file.model().sha256(), pmml, request, reference);
    }

    PmmlModel load() {
        return LoadedModels.get(sha256, pmml::value);
    }

    Batch newBatch(int capacity) {
        return (reference ? load().referenceScorer(request, "it was asked for") : load().scorer(request))
                .newBatch(TextFormat.TYPED, capacity);
    }
}
