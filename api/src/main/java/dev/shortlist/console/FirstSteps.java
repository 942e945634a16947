package dev.shortlist.console;

/** The home page's getting-started checklist: whether the workspace has at least one source, segment, model and so on. */
public record FirstSteps(
        boolean source, boolean segment, boolean model, boolean run, boolean campaign, boolean release) {}
