package dev.shortlist.scorer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Reads model files, and reads and writes the folder of a saved scorer. */
final class ScorerFiles {
    private static final String MODEL = "model.pmml";
    private static final String OPTIONS = "options.json";
    private static final Pattern HADOOP_URL = Pattern.compile("[A-Za-z][\\w+.-]+:/");

    private ScorerFiles() {}

    /** Reads a Hadoop URL, or else a local file, even on a cluster whose default file system is HDFS. */
    static byte[] readModel(String location) throws IOException {
        if (HADOOP_URL.matcher(location).lookingAt()) {
            return read(new Path(location));
        }
        return read(new File(location).getAbsolutePath() + " on the driver", () -> new FileInputStream(location));
    }

    static byte[] readSavedModel(String folder) throws IOException {
        return read(new Path(folder, MODEL));
    }

    static Options readSavedOptions(String folder) throws IOException {
        return new Gson().fromJson(new String(read(new Path(folder, OPTIONS)), UTF_8), Options.class);
    }

    static void save(String folder, byte[] pmml, Options options) throws IOException {
        write(new Path(folder, MODEL), pmml);
        write(new Path(folder, OPTIONS), new Gson().toJson(options).getBytes(UTF_8));
    }

    private static byte[] read(Path file) throws IOException {
        return read(file.toString(), () -> fileSystem(file).open(file));
    }

    private static byte[] read(String place, Mistakes.Work<InputStream> open) throws IOException {
        try (InputStream in = open.get()) {
            return PmmlModel.read(in);
        } catch (FileNotFoundException e) {
            throw ShortlistException.invalid("There is no readable file at " + place
                    + ". Check the path. A model's file is read with load, and a saved scorer's folder with restore.");
        }
    }

    private static void write(Path file, byte[] bytes) throws IOException {
        try (OutputStream out = fileSystem(file).create(file, false)) {
            out.write(bytes);
        }
    }

    /** Uses the Hadoop settings of the running Spark, such as its S3 credentials, if Spark has started. */
    private static FileSystem fileSystem(Path file) throws IOException {
        return file.getFileSystem(
                SparkSession.getDefaultSession().isDefined()
                        ? SparkSession.active().sparkContext().hadoopConfiguration()
                        : new Configuration());
    }
}
