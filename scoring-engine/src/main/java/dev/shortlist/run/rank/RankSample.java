package dev.shortlist.run.rank;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A bounded, even sample of positions in the ranking, used to split it into even ranges: the rows whose hashes end in
 * {@code level} zero bits. The same rows give the same sample however they were split or ordered.
 *
 * @param points a sort key and a key hash for each row
 */
public record RankSample(
        @JsonProperty("level") int level,
        @JsonProperty("points") long[] points) implements Serializable {
    /** Gathers a sample, thinning it by half whenever it is full. */
    public static final class Builder {
        private final long[] points;
        private int size;
        private int level;

        public Builder(int capacity) {
            points = new long[2 * capacity];
        }

        public void add(long order, long hash) {
            while (Long.numberOfTrailingZeros(hash) >= level && level < Long.SIZE) {
                if (size < points.length) {
                    points[size++] = order;
                    points[size++] = hash;
                    return;
                }
                thin(level + 1);
            }
        }

        public void add(RankSample other) {
            thin(Math.max(level, other.level));
            for (int i = 0; i < other.points.length; i += 2) {
                add(other.points[i], other.points[i + 1]);
            }
        }

        private void thin(int newLevel) {
            if (newLevel > level) {
                level = newLevel;
                int before = size;
                size = 0;
                for (int i = 0; i < before; i += 2) {
                    add(points[i], points[i + 1]);
                }
            }
        }

        /** Builds the sample, thinned to at most {@code most} rows. */
        public RankSample build(long most) {
            while (size / 2 > most && level < Long.SIZE) {
                thin(level + 1);
            }
            return build();
        }

        public RankSample build() {
            return new RankSample(level, Arrays.copyOf(points, size));
        }
    }

    /** Returns the boundaries that split the sort order into {@code ranges} ranges of about equal size. */
    Stream<Bounds.Place> cuts(int ranges) {
        List<Bounds.Place> sorted = IntStream.range(0, ranges == 1 ? 0 : points.length / 2)
                .mapToObj(i -> new Bounds.Place(points[2 * i], points[2 * i + 1]))
                .sorted(Bounds.Place.BEST_FIRST)
                .toList();
        return IntStream.range(1, sorted.isEmpty() ? 1 : ranges)
                .mapToObj(range -> sorted.get((int) ((long) range * sorted.size() / ranges)));
    }
}
