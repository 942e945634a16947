package dev.shortlist.simulation;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The Shortlist that a history is played against. */
interface Subject extends AutoCloseable {
    /** @param target null unless the step acts on a release */
    Answer apply(Step step, Step.Target target);

    Answer apply(Step.Faulty faulty, Step.Target target);

    /** Returns the two answers in the order of the arguments. */
    List<Answer> together(Supplier<Answer> first, Supplier<Answer> second);

    /** The stage of each release, by its number. */
    Map<Long, World.Stage> stages();

    /** The releases that, by Shortlist's records, left with this customer in a file. */
    Set<Long> exportedReleasesOf(int customer);

    @Override
    void close();
}
