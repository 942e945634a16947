package dev.shortlist.console;

/** Which of the things on the way from a file to a list a workspace has. */
public record FirstSteps(
        boolean source, boolean segment, boolean model, boolean run, boolean campaign, boolean release) {}
