package dev.shortlist.campaign.candidates;

import dev.shortlist.campaign.join.KeyWriter;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.ByteDictionary;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The text of each customer's key, or of another column, in one partition. A missing value has the empty text. */
public record KeyTexts(byte[] bytes, int[] starts) implements Serializable {
    /** The distinct texts of a partition, and for each row the position of its text among them. The empty text always comes first. */
    public record Groups(List<String> names, int[] ofRow) {}

    /** @param next appends the text of the next row */
    static KeyTexts of(int rows, Consumer<Block> next) {
        Block texts = new Block(Long.BYTES * rows);
        int[] starts = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            next.accept(texts);
            starts[row + 1] = texts.size();
        }
        return new KeyTexts(texts.toArray(), starts);
    }

    public int size() {
        return starts.length - 1;
    }

    public boolean isBlank(int row) {
        return starts[row] == starts[row + 1];
    }

    /** Adds a join record whose key is this row's text, and returns the block to which the caller appends the record's payload. */
    public Block addTo(KeyWriter out, int row) {
        return out.add(bytes, starts[row], starts[row + 1]);
    }

    public Groups groups() {
        ByteDictionary known = new ByteDictionary(0);
        known.add(bytes, 0, 0);
        int[] ofRow = new int[size()];
        Arrays.setAll(ofRow, row -> known.add(bytes, starts[row], starts[row + 1] - starts[row]));
        return new Groups(
                IntStream.range(0, known.count()).mapToObj(known::text).toList(), ofRow);
    }
}
