package dev.shortlist.spark;

import com.google.common.base.Throwables;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The single Spark session of this process, started on first use. */
public final class Spark implements AutoCloseable {
    private static final String POOL = "spark.scheduler.pool";
    private static final String PIECE_BYTES = "spark.sql.files.maxPartitionBytes";

    private final @Nullable String master;
    private final Map<String, String> settings;
    private volatile @Nullable SparkSession session;

    /**
     * @param master the master URL; null to use spark-submit's master, or else all the cores of this machine
     * @param settings Spark properties that override Shortlist's defaults
     */
    public Spark(@Nullable String master, Map<String, String> settings) {
        this.master = master;
        this.settings = settings;
    }

    /** Starts Spark on another thread, so that the caller can load a model meanwhile. */
    public void warmUp() {
        Thread thread = new Thread(() -> session().range(1).queryExecution().executedPlan(), "spark-start");
        thread.setDaemon(true);
        // A failure is only logged here. The next caller of session() tries again and reports it.
        thread.setUncaughtExceptionHandler(
                (unused, failure) -> LoggerFactory.getLogger(Spark.class).warn("Spark did not start", failure));
        thread.start();
    }

    public synchronized SparkSession session() {
        if (session == null) {
            session = SparkSession.builder().config(configuration()).getOrCreate();
        }
        return session;
    }

    /** Waits until Spark is up. */
    public void start() {
        session();
    }

    /** Whether Spark was started and has stopped by itself, as when its cluster is gone. */
    public boolean hasDied() {
        SparkSession started = session;
        return started != null && started.sparkContext().isStopped();
    }

    public JavaSparkContext context() {
        return JavaSparkContext.fromSparkContext(session().sparkContext());
    }

    /**
     * Puts the Spark jobs that this thread starts in a scheduler pool. Pools share the cores evenly as they come free,
     * so a count does not wait for all the tasks of a run.
     */
    public void usePool(String name) {
        context().setLocalProperty(POOL, name);
    }

    /** Puts the Spark jobs that this thread starts in a group, which can be cancelled as one. */
    public void joinJobGroup(String group, String description) {
        context().setJobGroup(group, description, true);
    }

    public void leaveJobGroup() {
        context().clearJobGroup();
    }

    /** Interrupts the tasks of a group's jobs, and refuses its later jobs. */
    public void cancelJobs(String group) {
        session().sparkContext().cancelJobGroupAndFutureJobs(group);
    }

    /** Whether the driver runs on a machine that the cluster chose, whose disk is gone when the job ends. */
    public static boolean isDeployedOnCluster() {
        return "cluster".equals(System.getProperty("spark.submit.deployMode"))
                || Boolean.getBoolean("spark.kubernetes.submitInDriver");
    }

    /** Hadoop's settings as Spark gathers them: from site files, {@code spark.hadoop.*} and the AWS variables. */
    public static Configuration hadoopConfiguration() {
        return SparkHadoopUtil.get().newConfiguration(new SparkConf());
    }

    private SparkConf configuration() {
        SparkConf conf = new SparkConf();
        settings.forEach(conf::set);
        conf.setMaster(master != null ? master : conf.get("spark.master", "local[*]"));
        boolean submitted = conf.contains("spark.submit.deployMode");
        if (conf.get("spark.master").matches("local(\\[.*)?")) {
            conf.setIfMissing("spark.driver.host", "127.0.0.1");
            conf.setIfMissing("spark.driver.bindAddress", "127.0.0.1");
            // In local mode a shuffle uses no network, so compression is not worth its cost.
            conf.setIfMissing("spark.shuffle.compress", "false");
            conf.setIfMissing("spark.shuffle.checksum.enabled", "false");
            conf.setIfMissing(
                    "spark.sql.shuffle.partitions",
                    Integer.toString(8 * Runtime.getRuntime().availableProcessors()));
        } else if (!submitted) {
            conf.setIfMissing("spark.jars", System.getProperty("shortlist.job.jar", ""));
        }
        if (!submitted) {
            // By default Spark would create its warehouse folder in the working directory.
            conf.setIfMissing(
                    "spark.sql.warehouse.dir",
                    Path.of(System.getProperty("java.io.tmpdir"), "shortlist-spark-warehouse")
                            .toString());
            // A server runs jobs for months, and nothing shows the old ones.
            for (String history :
                    List.of("spark.ui.retainedJobs", "spark.ui.retainedStages", "spark.sql.ui.retainedExecutions")) {
                conf.setIfMissing(history, "20");
            }
            // Each pool would keep up to a thousand idle threads, and with each the session that it last served.
            for (String pool : List.of("shuffleExchange", "broadcastExchange", "resultQueryStage")) {
                conf.setIfMissing("spark.sql." + pool + ".maxThreadThreshold", "32");
            }
        }
        conf.setIfMissing("spark.shuffle.file.buffer", "256k");
        conf.setIfMissing("spark.app.name", "shortlist");
        conf.setIfMissing("spark.scheduler.mode", "FAIR");
        conf.setIfMissing("spark.ui.enabled", Boolean.toString(submitted));
        conf.set("spark.ui.showConsoleProgress", "false");
        // Spark describes the plan of every query for its UI, whether or not the UI is on.
        if (!conf.getBoolean("spark.ui.enabled", true)) {
            conf.setIfMissing("spark.sql.ui.explainMode", "simple");
        }
        // Files are listed afresh for every read, so this cache would only grow.
        conf.setIfMissing("spark.sql.hive.filesourcePartitionFileCacheSize", "0");
        // Heartbeats carry the row counts that progress shows.
        conf.setIfMissing("spark.executor.heartbeatInterval", "1s");
        conf.setIfMissing("spark.executor.heartbeat.maxFailures", "600");
        // With the open cost equal to the split size, files are never packed together, so a change to one file affects
        // no other file's splits.
        conf.setIfMissing(PIECE_BYTES, "32m");
        conf.set("spark.sql.files.openCostInBytes", conf.get(PIECE_BYTES));
        // Kryo cannot rebuild a record. Rows travel as packed bytes, so it would gain nothing.
        conf.set("spark.serializer", JavaSerializer.class.getName());
        // Spark would record a stack trace for every part of every expression, which makes a long filter slow to build.
        conf.setIfMissing("spark.sql.dataFrameQueryContext.enabled", "false");
        // Results must not depend on a cluster's defaults.
        conf.set("spark.sql.ansi.enabled", "true");
        conf.set("spark.sql.session.timeZone", "UTC");
        conf.set("spark.sql.caseSensitive", "true");
        conf.set("spark.sql.datetime.java8API.enabled", "true");
        conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", "false");
        conf.set("spark.sql.files.ignoreCorruptFiles", "false");
        conf.set("spark.sql.files.ignoreMissingFiles", "false");
        conf.set("spark.sql.legacy.parquet.nanosAsLong", "true");
        conf.set("spark.sql.parquet.fieldId.read.enabled", "true");
        conf.set("spark.sql.variable.substitute", "false");
        conf.set("spark.sql.runSQLOnFiles", "false");
        return conf;
    }

    /** Returns the DataSource V2 table behind these rows; empty unless the rows are a plain read of such a table. */
    public static Optional<org.apache.spark.sql.connector.catalog.Table> connectorTable(Dataset<Row> rows) {
        LogicalPlan plan = rows.queryExecution().analyzed();
        while (plan instanceof SubqueryAlias alias) {
            plan = alias.child();
        }
        return plan instanceof DataSourceV2Relation relation ? Optional.of(relation.table()) : Optional.empty();
    }

    /** A column by its exact name, whatever dots or quotes are in it. */
    public static Column column(String name) {
        return functions.col("`" + name.replace("`", "``") + "`");
    }

    /** Applies a Java function to each value of a column, nulls included. The function is serialized to the executors. */
    public static <T> Column udf(Column values, DataType resultType, UDF1<T, @Nullable Object> function) {
        return functions.udf(function, resultType).apply(values);
    }

    /** Returns the approximate number of bytes of a file that one task reads. */
    public static long pieceBytes(SparkSession session) {
        return JavaUtils.byteStringAsBytes(session.conf().get(PIECE_BYTES));
    }

    public static boolean isShuttingDown() {
        return ShutdownHookManager.inShutdown();
    }

    /** Whether a task's failure is a kill or a shuffle fetch failure, which must reach Spark's scheduler unwrapped. */
    public static boolean isSchedulerSignal(Throwable failure) {
        return failure instanceof TaskKilledException
                || Throwables.getCausalChain(failure).stream().anyMatch(FetchFailedException.class::isInstance);
    }

    /** Converts a failure to a user-facing exception. Spark's errors about a query, a value or a corrupt Parquet file count as invalid input. */
    public static ShortlistException explain(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        if (chain.stream().noneMatch(ShortlistException.class::isInstance)) {
            for (Throwable cause : chain) {
                if (cause instanceof AnalysisException || isAboutValue(cause) || hasState(cause, "KD001")) {
                    Message.Clearance needs =
                            isAboutValue(cause) ? Message.Clearance.CUSTOMER_DATA : Message.Clearance.SERVER;
                    boolean notParquet = chain.stream()
                            .anyMatch(each -> String.valueOf(each.getMessage()).contains("is not a Parquet file"));
                    String advice = notParquet
                            ? "The file is cut short, or is not Parquet. Copy it again, or move it out of the folder."
                            : "";
                    Message message =
                            Message.of("").then(complaint(cause), needs).then(advice);
                    return ShortlistException.of(ShortlistException.Code.INVALID, List.of(message), failure);
                }
            }
        }
        return ShortlistException.from(failure);
    }

    private static boolean isAboutValue(Throwable failure) {
        return !(failure instanceof AnalysisException) && hasState(failure, "22...");
    }

    private static boolean hasState(Throwable failure, String pattern) {
        return failure instanceof SparkThrowable coded
                && String.valueOf(coded.getSqlState()).matches(pattern);
    }

    private static String complaint(Throwable failure) {
        return String.valueOf(failure.getMessage()).replaceAll("(?s)^\\s*\\[[\\w.]+] | SQLSTATE.*", "");
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.stop();
            session = null;
        }
    }
}
