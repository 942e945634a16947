package dev.shortlist.drift;

import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.InputColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds the histograms of the model inputs in one piece (partition) of the source. The first 32,768 rows are all counted; after that, every 17th row counts 17 times. */
public final class InputProfiler {
    public static final int BUCKETS = 256;
    private static final int MAX_INPUTS = 200;
    private static final int EXACT_ROWS = 1 << 15;

    /** The sampling interval. It is prime, so that data with a period such as 2 or 10 rows is sampled evenly. */
    private static final int STRIDE = 17;

    private record Watched(Input input, InputColumn column, Histogram.Builder histogram) {}

    private final List<Watched> watched;
    private long seen;

    /** Profiles the first 200 inputs, skipping dates and times, which are expected to drift. */
    public InputProfiler(List<Input> inputs, Batch batch) {
        watched = IntStream.range(0, inputs.size())
                .filter(i -> inputs.get(i).type() != Input.Type.DATE
                        && inputs.get(i).type() != Input.Type.DATE_TIME
                        && inputs.get(i).type() != Input.Type.TIME)
                .limit(MAX_INPUTS)
                .mapToObj(i -> new Watched(inputs.get(i), batch.column(i), new Histogram.Builder(BUCKETS)))
                .toList();
    }

    /** Counts the batch's raw values. Call this before scoring, since the model may replace values. */
    public void add(int rows) {
        int step = seen < EXACT_ROWS ? 1 : STRIDE;
        int first = (int) (seen % step);
        for (Watched each : watched) {
            boolean text = each.input.type() == Input.Type.TEXT;
            for (int row = (step - first) % step; row < rows; row += step) {
                if (text) {
                    each.histogram.add(each.column.text(row), step);
                } else {
                    each.histogram.add(each.column.number(row), step);
                }
            }
        }
        seen += rows;
    }

    public Map<String, Histogram> build() {
        Map<String, Histogram> histograms = new LinkedHashMap<>();
        watched.forEach(each -> histograms.put(each.input.name(), each.histogram.build()));
        return histograms;
    }
}
