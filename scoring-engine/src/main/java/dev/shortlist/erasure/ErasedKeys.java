package dev.shortlist.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.shortlist.key.Keys;
import dev.shortlist.spark.XxHash;
import dev.shortlist.storage.Block;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A set of erased customer keys, stored only as salted hashes.
 *
 * <p>Keys are compared by 64 bits of their SHA-256, so among a hundred million keys and a million erased, the chance of
 * any collision is five in a million. SHA-256 is too slow to compute for every row of a run, so a fast hash first rules
 * out nearly all keys.
 */
public final class ErasedKeys implements Serializable {
    public static final ErasedKeys NONE = new ErasedKeys(List.of());

    private static final int ABSENT = -1;

    /** What comes before a key in its {@link #otherSpelling}. */
    private static final byte[] OPENING = {'=', '"'};

    /** The hashes of the keys that share one salt. */
    private static final class Salted implements Serializable {

        final String salt;
        final long seed;
        final long[] digests;
        final int[] tags;
        private transient volatile @Nullable BitSet filter;

        Salted(String salt, LongStream digests, IntStream tags) {
            this.salt = salt;
            seed = Keys.hash(salt, 0);
            this.digests = digests.sorted().distinct().toArray();
            this.tags = tags.sorted().distinct().toArray();
        }

        boolean mayHave(long quickHash) {
            int mask = Integer.highestOneBit(Math.min(tags.length, 1 << 22) + 1) * 128 - 1;
            BitSet bits = filter;
            if (bits == null) {
                bits = new BitSet(mask + 1);
                for (int tag : tags) {
                    bits.set(tag & mask);
                }
                filter = bits;
            }
            return bits.get((int) quickHash & mask);
        }

        int indexOf(String key) {
            return mayHave(Keys.hash(key, seed)) ? Arrays.binarySearch(digests, digest(salt, key)) : ABSENT;
        }
    }

    private final List<Salted> groups;

    private ErasedKeys(List<Salted> groups) {
        this.groups = groups;
    }

    /** @param keys the text of each key, as {@link Keys} normalizes it */
    public static ErasedKeys of(String salt, List<String> keys) {
        long seed = Keys.hash(salt, 0);
        return new ErasedKeys(List.of(new Salted(
                salt,
                keys.stream().mapToLong(key -> digest(salt, key)),
                keys.stream().mapToInt(key -> (int) Keys.hash(key, seed)))));
    }

    public static ErasedKeys union(Collection<ErasedKeys> all) {
        return new ErasedKeys(all.stream()
                .flatMap(keys -> keys.groups.stream())
                .collect(Collectors.groupingBy(group -> group.salt, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(salted -> new Salted(
                        salted.getKey(),
                        salted.getValue().stream().flatMapToLong(group -> Arrays.stream(group.digests)),
                        salted.getValue().stream().flatMapToInt(group -> Arrays.stream(group.tags))))
                .toList());
    }

    private static long digest(String salt, String key) {
        return Hashing.sha256().hashString(salt + key, UTF_8).asLong();
    }

    Optional<String> salt() {
        return groups.stream().map(group -> group.salt).findFirst();
    }

    public boolean isEmpty() {
        return groups.isEmpty();
    }

    /** Returns how many keys are in both sets under the same salt. */
    public int sharedWith(ErasedKeys other) {
        return size() + other.size() - union(List.of(this, other)).size();
    }

    public int size() {
        return groups.stream().mapToInt(group -> group.digests.length).sum();
    }

    /** @param key a Long or a string; surrounding spaces, which version 0.1.0 sometimes stored, are ignored */
    public boolean contains(@Nullable Object key) {
        return numberOf(key) != ABSENT;
    }

    /** Returns the key's index in this set, counting from 0, or a negative number if the key is not in the set. */
    public int numberOf(@Nullable Object key) {
        int before = 0;
        for (Salted group : key == null ? List.<Salted>of() : groups) {
            String text = Keys.text(String.valueOf(key));
            int index = Math.max(group.indexOf(text), group.indexOf(otherSpelling(text)));
            if (index >= 0) {
                return before + index;
            }
            before += group.digests.length;
        }
        return ABSENT;
    }

    /** Some CSV files write the key 00123 as ="00123", and it may have been stored or erased in either spelling. */
    private static String otherSpelling(String key) {
        return key.length() > 2 && key.startsWith("=\"") && key.endsWith("\"")
                ? key.substring(2, key.length() - 1)
                : "=\"" + key + '"';
    }

    /**
     * Returns true if a key is in this set. For most keys, the check allocates nothing.
     *
     * @param key appends the key's text to {@code buffer}, which is reused for every row
     */
    public boolean contains(Block buffer, Consumer<Block> key) {
        buffer.truncate(0);
        buffer.add(OPENING, 0, OPENING.length);
        key.accept(buffer);
        int length = buffer.size() - OPENING.length;
        buffer.addByte('"');
        byte[] both = buffer.bytes();
        boolean suspect =
                both[OPENING.length] == ' ' || both[OPENING.length] == '=' || both[OPENING.length + length - 1] == ' ';
        for (Salted group : groups) {
            suspect |= group.mayHave(XxHash.of(both, OPENING.length, length, group.seed))
                    || group.mayHave(XxHash.of(both, 0, buffer.size(), group.seed));
        }
        return suspect && length > 0 && contains(new String(both, OPENING.length, length, UTF_8));
    }

    /** Returns a Spark condition that is true for the rows whose key is not in this set. */
    public Column lacks(Column key) {
        return isEmpty()
                ? functions.lit(true)
                : functions
                        .udf((UDF1<String, Boolean>) text -> !contains(text), DataTypes.BooleanType)
                        .apply(key.cast(DataTypes.StringType));
    }

    void write(DataOutputStream out) throws IOException {
        out.writeInt(groups.size());
        for (Salted group : groups) {
            out.writeUTF(group.salt);
            out.writeInt(group.digests.length);
            out.writeInt(group.tags.length);
            ByteBuffer hashes =
                    ByteBuffer.allocate(Long.BYTES * group.digests.length + Integer.BYTES * group.tags.length);
            Arrays.stream(group.digests).forEach(hashes::putLong);
            Arrays.stream(group.tags).forEach(hashes::putInt);
            out.write(hashes.array());
        }
    }

    static ErasedKeys read(DataInputStream in) throws IOException {
        List<Salted> groups = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            String salt = in.readUTF();
            long[] digests = new long[in.readInt()];
            int[] tags = new int[in.readInt()];
            for (int i = 0; i < digests.length; i++) {
                digests[i] = in.readLong();
            }
            for (int i = 0; i < tags.length; i++) {
                tags[i] = in.readInt();
            }
            groups.add(new Salted(salt, Arrays.stream(digests), Arrays.stream(tags)));
        }
        return new ErasedKeys(groups);
    }
}
