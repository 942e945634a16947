package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.spark.Spark;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The main class of a {@link SubmittedDriver}. It runs one command for each line of its input, all on one Spark. The line
 * has the arguments with tabs between them. The command {@code sql} runs its arguments in a Spark session of their own.
 * This class may use only Java, Spark and the job jar.
 */
public final class CommandLoop {
    static final String ENDED = "The command ended with status ";

    private CommandLoop() {}

    public static void main(String[] unused) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (Spark spark = new Spark(null, Map.of())) {
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                String[] arguments = line.split("\t", -1);
                int status;
                try (PrintStream out = new PrintStream("out.txt", UTF_8);
                        PrintStream err = new PrintStream("err.txt", UTF_8)) {
                    status = arguments[0].equals("sql")
                            ? sql(spark, arguments, out)
                            : new Main(out, err, master -> spark).run(arguments);
                }
                System.out.println(ENDED + status);
            }
        }
    }

    private static int sql(Spark spark, String[] arguments, PrintStream out) {
        SparkSession session = spark.session().newSession();
        // Shortlist turns this off, and a Delta table is named by its path.
        session.conf().set("spark.sql.runSQLOnFiles", true);
        for (int i = 1; i < arguments.length; i++) {
            for (Row row : session.sql(arguments[i]).collectAsList()) {
                if (arguments[i].startsWith("select")) {
                    out.println(row.mkString("|"));
                }
            }
        }
        return 0;
    }
}
