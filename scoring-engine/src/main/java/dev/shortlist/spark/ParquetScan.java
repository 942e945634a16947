package dev.shortlist.spark;

import com.google.common.base.Strings;
import java.net.URI;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FileSourceConstantMetadataStructField;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Has Spark's own reader read exactly these Parquet files, with a schema that is given. Spark lists nothing, so a file
 * that arrives later is no part of the table, and each task is told what is known of its file.
 */
public final class ParquetScan {
    private static final ParquetToSparkSchemaConverter CONVERTER = new ParquetToSparkSchemaConverter(new SQLConf());
    static final String LABEL = "label";
    static final String VERSION = "version";
    private static final String DELETIONS = "deletions";

    /**
     * One file.
     *
     * @param label how messages refer to the file
     * @param version a value that stays the same as long as the file gives the same rows
     * @param partitionValues the partition values by column; an empty string stands for null
     * @param deletions the descriptor of the file's deletion vector; empty if no rows are deleted
     */
    public record File(
            URI location,
            long bytes,
            long modified,
            String label,
            String version,
            Map<String, String> partitionValues,
            String deletions) {}

    private ParquetScan() {}

    /**
     * Scans the files. The result has the stored columns, followed by the partition columns as text.
     *
     * @param rowByRow the columns that Spark's vectorised reader refuses; a job that needs one gets the slower reader
     */
    public static Dataset<Row> of(
            SparkSession session, List<File> files, StructType stored, List<String> partitions, Set<String> rowByRow) {
        return of(session, files, stored, partitions, new Format(new HashSet<>(rowByRow), false));
    }

    /** Scans the files like {@code of}, but matches column names case-insensitively, since their letter case may differ between files. */
    public static Dataset<Row> ignoringCase(
            SparkSession session, List<File> files, StructType stored, List<String> partitions) {
        return of(session, files, stored, partitions, new Format(new HashSet<>(), true));
    }

    private static Dataset<Row> of(
            SparkSession session, List<File> files, StructType stored, List<String> partitions, Format format) {
        StructType partitionSchema = DataTypes.createStructType(partitions.stream()
                .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
                .toList());
        return session.baseRelationToDataFrame(new HadoopFsRelation(
                new Index(files, partitionSchema),
                partitionSchema,
                stored,
                Option.empty(),
                format,
                scala.collection.immutable.Map.from(CollectionConverters.asScala(
                        Map.of("datetimeRebaseMode", "CORRECTED", "int96RebaseMode", "CORRECTED"))),
                session));
    }

    /** The type that Spark reads a column as; empty if it cannot. */
    public static Optional<DataType> typeOf(org.apache.parquet.schema.Type column) {
        try {
            return Optional.of(CONVERTER
                    .convert(new MessageType("row", column))
                    .fields()[0]
                    .dataType()
                    .asNullable());
        } catch (Exception unsupported) {
            return Optional.empty();
        }
    }

    /** Returns a column with the label of each row's file. */
    public static Column label(Dataset<Row> scan) {
        return metadata(scan, LABEL);
    }

    /** Returns a column with the deletion vector descriptor of each row's file. */
    public static Column deletions(Dataset<Row> scan) {
        return metadata(scan, DELETIONS);
    }

    /** Where each row is in its file, from 0. */
    public static Column rowIndex(Dataset<Row> scan) {
        return metadata(scan, "row_index");
    }

    private static Column metadata(Dataset<Row> scan, String field) {
        return scan.metadataColumn("_metadata").getField(field);
    }

    private static <T> Seq<T> seq(Stream<T> items) {
        return SparkValues.seq(items.toList());
    }

    private static final class Index implements FileIndex {
        private final List<File> files;
        private final StructType partitionSchema;

        Index(List<File> files, StructType partitionSchema) {
            this.files = files;
            this.partitionSchema = partitionSchema;
        }

        /** Lists the files that pass the partition filters. The test must be exact, because Spark does not apply these filters again. */
        @Override
        public Seq<PartitionDirectory> listFiles(Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
            Stream<File> passing = files.stream();
            for (Expression filter : CollectionConverters.asJava(partitionFilters)) {
                Seq<Attribute> used = filter.references().toSeq();
                List<String> names = CollectionConverters.asJava(used).stream()
                        .map(Attribute::name)
                        .toList();
                BasePredicate test = org.apache.spark.sql.catalyst.expressions.Predicate.create(filter, used);
                test.initialize(0);
                passing = passing.filter(file -> test.eval(valuesOf(file, names)));
            }
            List<String> partitions = List.of(partitionSchema.fieldNames());
            return seq(passing.map(
                    file -> new PartitionDirectory(valuesOf(file, partitions), seq(Stream.of(statusOf(file))))));
        }

        private static InternalRow valuesOf(File file, List<String> columns) {
            return new GenericInternalRow(columns.stream()
                    .map(column -> SparkValues.text(Strings.emptyToNull(file.partitionValues.get(column))))
                    .toArray());
        }

        private static FileStatusWithMetadata statusOf(File file) {
            return new FileStatusWithMetadata(
                    new FileStatus(file.bytes, false, 0, 0, file.modified, new Path(file.location)),
                    scala.collection.immutable.Map.from(CollectionConverters.asScala(Map.<String, Object>of(
                            LABEL, file.label, VERSION, file.version, DELETIONS, file.deletions))));
        }

        @Override
        public Seq<Path> rootPaths() {
            return seq(files.stream().limit(1).map(file -> new Path(file.location)));
        }

        @Override
        public String[] inputFiles() {
            return files.stream().map(file -> file.location.toString()).toArray(String[]::new);
        }

        @Override
        public void refresh() {}

        @Override
        public long sizeInBytes() {
            return files.stream().mapToLong(File::bytes).sum();
        }

        @Override
        public StructType partitionSchema() {
            return partitionSchema;
        }
    }

    private static final class Format extends ParquetFileFormat {
        private final Set<String> rowByRow;

        private final boolean ignoresCase;

        Format(Set<String> rowByRow, boolean ignoresCase) {
            this.ignoresCase = ignoresCase;
            this.rowByRow = rowByRow;
        }

        @Override
        public Seq<StructField> metadataSchemaFields() {
            return seq(Stream.concat(
                    CollectionConverters.asJava(super.metadataSchemaFields()).stream(),
                    Stream.of(LABEL, DELETIONS)
                            .map(name ->
                                    FileSourceConstantMetadataStructField.apply(name, DataTypes.StringType, false))));
        }

        @Override
        public boolean supportBatch(SparkSession session, StructType wanted) {
            return !needsRowByRow(wanted) && super.supportBatch(session, wanted);
        }

        @Override
        public Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> buildReaderWithPartitionValues(
                SparkSession session,
                StructType stored,
                StructType partitions,
                StructType wanted,
                Seq<org.apache.spark.sql.sources.Filter> filters,
                scala.collection.immutable.Map<String, String> options,
                Configuration hadoop) {
            SparkSession reading = session;
            if (needsRowByRow(wanted)) {
                reading = session.newSession();
                reading.conf().set("spark.sql.parquet.enableVectorizedReader", false);
            } else if (ignoresCase) {
                reading = session.newSession();
                reading.conf().set("spark.sql.caseSensitive", false);
            }
            return super.buildReaderWithPartitionValues(reading, stored, partitions, wanted, filters, options, hadoop);
        }

        private boolean needsRowByRow(StructType wanted) {
            return Arrays.stream(wanted.fieldNames()).anyMatch(rowByRow::contains);
        }
    }
}
