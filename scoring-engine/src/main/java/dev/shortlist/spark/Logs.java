package dev.shortlist.spark;

import java.nio.file.Path;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.logging.log4j.core.config.builder.api.RootLoggerComponentBuilder;
import org.apache.logging.log4j.core.config.builder.impl.BuiltConfiguration;
import org.apache.spark.SparkConf;

/** Sends the logs of Spark and of every library to one file, so that the terminal shows only Shortlist's words. */
public final class Logs {
    private Logs() {}

    /** Turns off java.util.logging, through which PostgreSQL's driver would print a malformed URL, including its password. */
    public static void silenceJavaLogging() {
        java.util.logging.LogManager.getLogManager().reset();
    }

    /** Where the log goes besides its file. */
    public enum Echo {
        NONE,
        STANDARD_ERROR
    }

    public static void sendTo(Path file, Echo echo) {
        if (System.getProperty("spark.submit.deployMode") != null) {
            // Under spark-submit, Spark restores its own log settings when it first logs, so trigger that first.
            new SparkConf(false).log();
        }
        ConfigurationBuilder<BuiltConfiguration> builder = ConfigurationBuilderFactory.newConfigurationBuilder();
        builder.setStatusLevel(Level.OFF).setShutdownHook("disable");
        builder.add(builder.newAppender("file", "RollingFile")
                .addAttribute("fileName", file.toString())
                .addAttribute("filePattern", file.toString().replace("%", "%%") + ".%i")
                .addAttribute("filePermissions", "rw-------")
                .add(builder.newLayout("PatternLayout").addAttribute("pattern", "%d{ISO8601} %pid %p %c{1}: %m%n%ex"))
                .addComponent(builder.newComponent("SizeBasedTriggeringPolicy").addAttribute("size", "20MB")));
        Level level = Level.toLevel(System.getenv("SHORTLIST_LOG_LEVEL"), Level.WARN);
        // The file keeps its own level, so that --verbose writes no extra customer data to the workspace.
        RootLoggerComponentBuilder root = builder.newRootLogger(
                        echo == Echo.NONE || level.isLessSpecificThan(Level.INFO) ? level : Level.INFO)
                .add(builder.newAppenderRef("file").addAttribute("level", level));
        if (echo == Echo.STANDARD_ERROR) {
            builder.add(builder.newAppender("terminal", "Console")
                    .addAttribute("target", "SYSTEM_ERR")
                    .add(builder.newLayout("PatternLayout").addAttribute("pattern", "%d{HH:mm:ss} %p %c{1}: %m%n%ex")));
            root.add(builder.newAppenderRef("terminal"));
        }
        builder.add(root);
        Configurator.reconfigure(builder.build());
    }
}
