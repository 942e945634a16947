package dev.shortlist.campaign.feedback;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Bounces;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.TextTally;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * The keys of a file of bounces, matched with a release's customers. A key matches exactly, or loosely (123 for 00123) if that fits only
 * one selected customer.
 *
 * @param keys how many different keys the file has, and {@code matched} how many of them belong to a selected customer
 * @param unsent the keys that belong to no exported customer
 * @param added how many customers are newly undelivered, of whom {@code notWithheld} are still on the list
 */
record BounceMatch(long keys, long matched, TextTally unsent, long added, long notWithheld) implements Serializable {
    private static final int FILE_KEYS = 0;
    private static final int SELECTED = 1;
    private static final int NEVER_EXPORTED = 2;
    private static final int BOUNCED = 3;
    private static final int LEFT_OUT = 4;

    /** Joins the keys with a release's decisions, for {@link #of} to read. */
    static JavaRDD<Bucket> join(ScoringEngine engine, Release release, KeyedRecords given) {
        KeyedRecords selected = KeyedRecords.ofStored(
                engine,
                List.of(release.frozen().selected().rows().select("rank", Release.CELL)),
                (table, row, payload) -> {
                    payload.addByte(Campaign.CONTROL.equals(row.cell(2).value()) ? 0 : 1);
                    payload.addLong(row.cell(1).isNull() ? 0 : row.cell(1).bits());
                    row.cell(0).addTo(payload);
                    return true;
                });
        return KeyJoin.of(List.of(
                given,
                selected.reduced(KeyJoin.onlyKeysOf(List.of(given))),
                DecisionTable.keysOf(engine, release.neverExported()),
                DecisionTable.keysOf(engine, Lists.transform(release.bounces(), Bounces::decisions)),
                DecisionTable.keysOf(engine, release.recipients().leftOut())));
    }

    static BounceMatch of(Bucket bucket) {
        int[] given = IntStream.range(0, bucket.keys())
                .filter(key -> bucket.has(FILE_KEYS, key))
                .toArray();
        int[] fresh = fresh(bucket).toArray();
        TextTally unsent = new TextTally();
        Arrays.stream(given)
                .filter(key -> !wasSent(bucket, customerOf(bucket, key)))
                .forEach(key -> unsent.add(bucket.text(key)));
        return new BounceMatch(
                given.length,
                Arrays.stream(given).filter(key -> customerOf(bucket, key) >= 0).count(),
                unsent,
                Arrays.stream(fresh)
                        .mapToLong(key -> contacts(bucket, key).count())
                        .sum(),
                Arrays.stream(fresh)
                        .filter(key -> !bucket.has(LEFT_OUT, key))
                        .mapToLong(key -> contacts(bucket, key).count())
                        .sum());
    }

    /** Returns the rank and the stored key of each customer who is newly undelivered. */
    static Iterator<Tuple2<Long, Object>> undelivered(Bucket bucket, Field key) {
        return fresh(bucket)
                .boxed()
                .flatMap(customer -> contacts(bucket, customer))
                .map(record -> new Tuple2<>(record.getLong(), requireNonNull(Block.readCell(key, record))))
                .iterator();
    }

    BounceMatch plus(BounceMatch other) {
        return new BounceMatch(
                keys + other.keys,
                matched + other.matched,
                unsent.add(other.unsent),
                added + other.added,
                notWithheld + other.notWithheld);
    }

    private static IntStream fresh(Bucket bucket) {
        return IntStream.range(0, bucket.keys())
                .filter(key -> bucket.has(FILE_KEYS, key))
                .map(key -> customerOf(bucket, key))
                .filter(customer -> wasSent(bucket, customer) && !bucket.has(BOUNCED, customer))
                .distinct();
    }

    /** Returns the key of the selected customer whom a given key stands for, or -1. */
    private static int customerOf(Bucket bucket, int key) {
        if (bucket.has(SELECTED, key)) {
            return key;
        }
        int[] near = Arrays.stream(bucket.otherSpellings(key))
                .filter(other -> bucket.has(SELECTED, other))
                .toArray();
        return near.length == 1 ? near[0] : -1;
    }

    private static boolean wasSent(Bucket bucket, int customer) {
        return customer >= 0
                && !bucket.has(NEVER_EXPORTED, customer)
                && contacts(bucket, customer).findAny().isPresent();
    }

    /** Returns the rank and the key in each of a key's decisions that is not a control's. Version 0.1.0 could select both "A1" and "A1 ". */
    private static Stream<ByteBuffer> contacts(Bucket bucket, int customer) {
        return Streams.stream(bucket.records(SELECTED, customer)).filter(record -> record.get() != 0);
    }
}
