package dev.shortlist.simulation;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What Shortlist did with a step. */
sealed interface Answer {
    record Refused(String message) implements Answer {}

    record Done() implements Answer {}

    /** A new release, with the part of the campaign for which each customer was selected. The controls are among the selected. */
    record Made(long id, Map<Integer, World.Part> selected, Set<Integer> controls) implements Answer {}

    /** A file that left. */
    record Left(List<Integer> customers, Set<Integer> seeds) implements Answer {}

    /** An erasure's receipt: the release of each export that it names, in rising order. */
    record Receipt(List<Long> exportedReleases) implements Answer {}
}
