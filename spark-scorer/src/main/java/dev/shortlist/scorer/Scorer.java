package dev.shortlist.scorer;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.model.Input;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.model.load.PmmlModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Scores the rows of a Spark Dataset with a PMML, XGBoost or LightGBM model.
 *
 * <pre>{@code
 * Dataset<Row> scored = Scorer.load("churn.pmml").transform(customers);
 * }</pre>
 *
 * <p>A scorer is immutable: each {@code with} method returns a changed copy. A mistake, such as a damaged file or a
 * missing column, throws an {@link IllegalArgumentException} that names the remedy, before any job starts.
 */
public final class Scorer {
    private final ModelFile file;
    private final Options options;

    private Scorer(ModelFile file, Options options) {
        this.file = file;
        this.options = options;
    }

    /** Loads a model from a file on the driver, or from a Hadoop URL such as {@code s3a://models/churn.ubj}. */
    public static Scorer load(String location) {
        return Mistakes.explain(() -> of(ScorerFiles.readModel(location), Options.DEFAULT));
    }

    /** Loads a model from a file on the driver. */
    public static Scorer load(Path file) {
        return load(file.toString());
    }

    /** Loads a model from the bytes of its file. */
    public static Scorer load(byte[] file) {
        return Mistakes.explain(() -> of(PmmlModel.read(new ByteArrayInputStream(file)), Options.DEFAULT));
    }

    /** Loads a scorer that {@link #save} has written, with its options. */
    public static Scorer restore(String folder) {
        return Mistakes.explain(() -> of(ScorerFiles.readSavedModel(folder), ScorerFiles.readSavedOptions(folder)));
    }

    private static Scorer of(byte[] file, Options options) {
        return new Scorer(ModelFile.of(file), options);
    }

    /** Scores with the probability of this class. The default is the class 1, true or yes of a binary classifier. */
    public Scorer withClass(String label) {
        return with(options.withClassLabel(label).withOutput(null));
    }

    /** Scores with this numeric output of the model, in place of a class's probability. */
    public Scorer withOutput(String output) {
        return with(options.withClassLabel(null).withOutput(output));
    }

    /** Adds one more of the model's outputs, such as {@code probability(no)}, as a column of the given name. */
    public Scorer withExtraOutput(String output, String column) {
        return with(options.plusExtraOutput(new Options.ExtraOutput(output, column)));
    }

    /** Reads one of the model's inputs from a column that has another name. */
    public Scorer withMapping(String input, String column) {
        List<String> inputs = file.model().inputs().stream().map(Input::name).toList();
        List<String> found = Names.matches(input, inputs);
        if (found.size() != 1) {
            throw new IllegalArgumentException(
                    "The model has no input " + Names.quote(input) + ". " + Names.hint(input, inputs));
        }
        return with(options.plusMapping(found.get(0), column));
    }

    /** Names the added column of scores, which is {@code score} by default. */
    public Scorer withScoreColumn(String name) {
        return with(options.withScoreColumn(name));
    }

    /** Names the added column that says why a row has no score, which is {@code reject_reason} by default. */
    public Scorer withRejectColumn(String name) {
        return with(options.withRejectColumn(name));
    }

    /** Scores every row with JPMML, the reference evaluator, which is many times slower than the compiled model. */
    public Scorer withReferenceEngine() {
        return with(options.withReference(true));
    }

    private Scorer with(Options changed) {
        return new Scorer(file, changed);
    }

    /**
     * Returns the same rows and columns in the same order, followed by the score, the reject reason and any extra
     * outputs. A row that cannot be scored has a null score and a reason. The rows may be a stream.
     */
    public Dataset<Row> transform(Dataset<?> rows) {
        return Mistakes.explain(() -> {
            StructType schema = rows.schema();
            StructType scored = transformSchema(schema);
            Dataset<Row> packed = Packing.pack(rows);
            PartitionScorer function = new PartitionScorer(ship(rows.sparkSession(), options), bind(schema));
            StructType packedResult = Packing.numbered(withAddedColumns(packed.schema()));
            return Packing.unpack(packed.mapPartitions(function, Encoders.row(packedResult)), scored);
        });
    }

    /** Checks that rows of this schema can be scored, and returns the schema that {@link #transform} gives them. */
    public StructType transformSchema(StructType schema) {
        return Mistakes.explain(() -> {
            Problems problems = new Problems();
            problems.check(() -> bind(schema));
            problems.check(() -> options.requireFreeNames(List.of(schema.fieldNames())));
            StructType scored = problems.attempt(() -> withAddedColumns(schema));
            problems.throwIfAny();
            return requireNonNull(scored);
        });
    }

    /**
     * Registers two SQL functions over a struct of columns. With the name {@code churn}, {@code churn(struct(*))} is a
     * row's score, and {@code churn_reject_reason(struct(*))} says why the score is null.
     */
    public void register(SparkSession spark, String name) {
        ShippedModel model = Mistakes.explain(() -> ship(spark, options.withExtraOutputs(List.of())));
        spark.udf()
                .register(
                        name,
                        new SqlFunction(model, options.mapping(), SqlFunction.Answer.SCORE),
                        DataTypes.DoubleType);
        spark.udf()
                .register(
                        name + "_reject_reason",
                        new SqlFunction(model, options.mapping(), SqlFunction.Answer.REJECT_REASON),
                        DataTypes.StringType);
    }

    /** Writes the model, as PMML, and the options into a folder on Spark's default file system or at a Hadoop URL. No file is overwritten. */
    public void save(String folder) throws IOException {
        ScorerFiles.save(folder, file.pmml(), options);
    }

    private Binding bind(StructType schema) {
        return Binding.of(file.model().inputs(), options.mapping(), schema, "the DataFrame");
    }

    private ShippedModel ship(SparkSession spark, Options chosen) {
        return ShippedModel.of(spark, file, chosen.request(file.model().results()), chosen.reference());
    }

    private StructType withAddedColumns(StructType schema) {
        return new StructType(Stream.concat(
                        Stream.of(schema.fields()),
                        options.addedColumns(file.model().results()))
                .toArray(StructField[]::new));
    }
}
