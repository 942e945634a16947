package dev.shortlist.scorer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * A {@link Scorer} as a stage of a Spark ML Pipeline. A saved pipeline contains the model and the scorer's options. This
 * class is separate so that a scorer works without Spark ML on the class path.
 */
public final class ScorerStage extends Transformer implements DefaultParamsWritable {
    /** The scorer's folder within that of a saved stage. */
    private static final String FOLDER = "/scorer";

    private final transient Scorer scorer;
    private final String uid;

    public ScorerStage(Scorer scorer) {
        this(scorer, "shortlist_" + UUID.randomUUID());
    }

    private ScorerStage(Scorer scorer, String uid) {
        this.scorer = scorer;
        this.uid = uid;
    }

    /** Spark calls this method by its name when it loads a pipeline. */
    public static MLReader<ScorerStage> read() {
        return new MLReader<>() {
            @Override
            public ScorerStage load(String path) {
                String uid =
                        sparkSession().read().json(path + "/metadata").first().getAs("uid");
                return new ScorerStage(Scorer.restore(path + FOLDER), uid);
            }
        };
    }

    @Override
    public MLWriter write() {
        MLWriter metadata = DefaultParamsWritable.super.write();
        return new MLWriter() {
            @Override
            public void saveImpl(String path) {
                try {
                    metadata.session(sparkSession()).save(path);
                    scorer.save(path + FOLDER);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    @Override
    public Dataset<Row> transform(Dataset<?> rows) {
        return scorer.transform(rows);
    }

    @Override
    public StructType transformSchema(StructType schema) {
        return scorer.transformSchema(schema);
    }

    @Override
    public ScorerStage copy(ParamMap extra) {
        return new ScorerStage(scorer, uid);
    }

    @Override
    public String uid() {
        return uid;
    }
}
