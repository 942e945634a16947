package dev.shortlist.campaign.measure;

import dev.shortlist.storage.Block;
import java.nio.ByteBuffer;

/** What the rows of one key in a source of outcomes add up to. A customer with no row did not respond, and their group is not known. */
final class Outcome {
    /** The groups of a trial. If a customer's rows disagree, the highest code wins, so one treated row makes the customer treated. */
    static final byte UNASSIGNED = 0;

    static final byte CONTROL = 1;
    static final byte TREATED = 2;

    final Money value = new Money();
    long rows;
    long responses;
    byte group;

    /** Sums packed outcomes. */
    static Outcome of(Iterable<ByteBuffer> records) {
        Outcome sum = new Outcome();
        records.forEach(sum::add);
        return sum;
    }

    Outcome add(ByteBuffer packed) {
        rows += packed.getInt();
        responses += packed.getInt();
        group = (byte) Math.max(group, packed.get());
        value.add(packed);
        return this;
    }

    void writeTo(Block block) {
        block.addInt(Math.toIntExact(rows));
        block.addInt(Math.toIntExact(responses));
        block.addByte(group);
        value.writeTo(block);
    }
}
