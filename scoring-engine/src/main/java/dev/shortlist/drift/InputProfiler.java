package dev.shortlist.drift;

import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.InputColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds the histograms of one piece's inputs. Its first rows all count; after those, one row stands for several. */
public final class InputProfiler {
    public static final int BUCKETS = 256;
    private static final int MAX_INPUTS = 200;
    private static final int EXACT_ROWS = 1 << 15;

    /** A prime, so that rows which repeat in twos or tens are all met. */
    private static final int STRIDE = 17;

    private record Watched(Input input, InputColumn column, Histogram.Builder histogram) {}

    private final List<Watched> watched;
    private long seen;

    /** Dates are left out: they move by nature. */
    public InputProfiler(List<Input> inputs, Batch batch) {
        watched = IntStream.range(0, inputs.size())
                .filter(i -> inputs.get(i).type() != Input.Type.DATE
                        && inputs.get(i).type() != Input.Type.DATE_TIME
                        && inputs.get(i).type() != Input.Type.TIME)
                .limit(MAX_INPUTS)
                .mapToObj(i -> new Watched(inputs.get(i), batch.column(i), new Histogram.Builder(BUCKETS)))
                .toList();
    }

    /** Takes in the batch as it is filled, before the model treats any value. */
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
