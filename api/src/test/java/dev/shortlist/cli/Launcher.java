package dev.shortlist.cli;

import com.google.common.collect.Lists;

/** The checkout's own launcher, as a process. */
public final class Launcher {
    private Launcher() {}

    /** @param arguments with spaces between them */
    public static ProcessBuilder of(String arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Lists.asList(SparkSubmit.ROOT.resolve("shortlist").toString(), arguments.split(" ", -1)));
        builder.environment().put("SHORTLIST_JAVA_OPTS", Daemons.JVM_OPTIONS);
        return builder;
    }
}
