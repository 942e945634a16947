package dev.shortlist.model;

import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A model made ready to give one score, and perhaps further results beside it. Safe to share between threads.
 *
 * @param engine what a {@link Batch} scores with, and {@code reference} what it checks against; score through {@link #newBatch}
 * @param reason why the model is scored by compiled code or by JPMML, in words for the user
 */
public record Scorer(List<Input> inputs, Request request, Engine engine, Engine reference, String reason) {
    /** What to compute, as plain data that can travel to executors. */
    public record Request(Result score, List<Result> kept) implements Serializable {
        public Request {
            kept = List.copyOf(kept);
        }
    }

    /** Returns a scorer that applies a formula to the scores of {@code parts}, followed by the values of {@code columns}. The scorer counts as compiled only if every part is compiled. */
    public static Scorer combining(
            List<Scorer> parts, List<Input> columns, Request request, ToDoubleFunction<double[]> formula) {
        List<Input> inputs = Stream.concat(parts.stream().flatMap(part -> part.inputs.stream()), columns.stream())
                .toList();
        Engine reference = new CombinedEngine(parts, Scorer::reference, formula);
        for (Scorer part : parts) {
            if (!part.isCompiled()) {
                return new Scorer(inputs, request, reference, reference, part.reason);
            }
        }
        Engine compiled = new CombinedEngine(parts, Scorer::engine, formula);
        return new Scorer(
                inputs,
                request,
                compiled,
                reference,
                parts.isEmpty() ? "it is a formula over columns" : "all the models of its formula compile");
    }

    public Batch newBatch(TextFormat format, int capacity) {
        return newBatch(Collections.nCopies(inputs.size(), format), capacity);
    }

    /** @param formats the text format of each input, in the order of the inputs */
    public Batch newBatch(List<TextFormat> formats, int capacity) {
        return new Batch(this, formats, capacity);
    }

    /** Returns a copy of this scorer that runs on JPMML, with {@code why} as the reason to report. */
    public Scorer onReference(String why) {
        return new Scorer(inputs, request, reference, reference, why);
    }

    public Result score() {
        return request.score();
    }

    public List<Result> kept() {
        return request.kept();
    }

    public boolean isCompiled() {
        return engine != reference;
    }

    /** Returns {@code compiled}, or {@code reference} if the scorer runs on JPMML. */
    public String engineName() {
        return isCompiled() ? "compiled" : "reference";
    }
}
