package dev.shortlist.model;

import java.util.List;

/** Something that scores rows: a model file, or a formula over columns and other models. Safe to share between threads. */
public interface ScoringModel {
    /** Returns the SHA-256 hash of the file that the model was loaded from. */
    String sha256();

    /** Returns the fields that the model reads. A formula lists a field once for each of its models that reads the field. */
    List<Input> inputs();

    Results results();

    /** Whether the file has ModelVerification rows (test rows with expected answers). A model that fails those rows does not load. */
    boolean isVerified();

    /** Returns a compiled scorer if the model compiles and agrees with JPMML on the generated probe rows, or else a scorer on JPMML. */
    Scorer scorer(Scorer.Request request);

    /** A scorer on JPMML, without any compiling. */
    Scorer referenceScorer(Scorer.Request request, String why);
}
