package dev.shortlist.spark;

import java.nio.file.Path;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.logging.log4j.core.config.builder.impl.BuiltConfiguration;
import org.apache.spark.SparkConf;

/** Sends the logs of Spark and of every library to one file, so that the terminal shows only Shortlist's words. */
public final class Logs {
    private Logs() {}

    /** PostgreSQL's driver would print a malformed URL, password and all, through java.util.logging. */
    public static void silenceJavaLogging() {
        java.util.logging.LogManager.getLogManager().reset();
    }

    public static void sendTo(Path file) {
        if (System.getProperty("spark.submit.deployMode") != null) {
            // Under spark-submit, Spark's first use of its log puts its own settings back. So that use comes first.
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
        builder.add(builder.newRootLogger(Level.toLevel(System.getenv("SHORTLIST_LOG_LEVEL"), Level.WARN))
                .add(builder.newAppenderRef("file")));
        Configurator.reconfigure(builder.build());
    }
}
