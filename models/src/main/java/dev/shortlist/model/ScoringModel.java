package dev.shortlist.model;

import java.util.List;

/** Something that scores rows: a PMML file, or a formula over such files. Safe to share between threads. */
public interface ScoringModel {
    /** Of the file that it was loaded from. */
    String sha256();

    /** The fields that it reads. A formula lists a field once for each of its parts that reads it. */
    List<Input> inputs();

    Results results();

    /** Whether it carries rows with known answers; if it does, it passed them. */
    boolean isVerified();

    /** A compiled scorer, if all the markup is understood and it agrees with JPMML on the probe rows; else JPMML. */
    Scorer scorer(Scorer.Request request);

    /** A scorer on JPMML, without any compiling. */
    Scorer referenceScorer(Scorer.Request request, String why);
}
