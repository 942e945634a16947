package dev.shortlist.spark;

import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/** Spark's implementation of the XXH64 hash, which reads eight bytes at a time. */
public final class XxHash {
    private XxHash() {}

    public static long of(byte[] bytes, int from, int length, long seed) {
        Objects.checkFromIndexSize(from, length, bytes.length);
        return XXH64.hashUnsafeBytes(bytes, (long) Platform.BYTE_ARRAY_OFFSET + from, length, seed);
    }
}
