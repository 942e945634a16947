package dev.shortlist.campaign.history;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.ErasedText;
import dev.shortlist.erasure.RowEraser;
import dev.shortlist.export.Export;
import dev.shortlist.json.Json;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** The files of a release that hold customers, as an erasure sees them. */
public record ReleaseFiles(ScoringEngine engine, Release release) {

    public List<RowEraser.Target> targets() {
        String home = release.frozen().directory();
        return Streams.concat(
                        Stream.concat(Stream.of(release.frozen().selected()), release.recipients().leftOut().stream())
                                .flatMap(table -> RowEraser.Target.of(home, table.rows(), RowEraser.Kind.INDEXED)),
                        release.pruned()
                                ? Stream.<RowEraser.Target>empty()
                                : Streams.concat(
                                        release.frozen()
                                                .allSeeds()
                                                .flatMap(rows -> RowEraser.Target.of(home, rows, RowEraser.Kind.PLAIN)),
                                        RowEraser.Target.of(
                                                home, release.frozen().others().rows(), RowEraser.Kind.PLAIN),
                                        RowEraser.Target.of(home, rescued(), RowEraser.Kind.RANKED)))
                .toList();
    }

    /** Returns how many customers' decisions the erasure removed from its copies of the release's files. */
    public long removed(Copies copies) {
        return copies.removedFrom(release.frozen().selected().rows())
                + copies.removedFrom(release.frozen().others().rows());
    }

    /** Returns how many erased customers were in this export of the release, or among the release's seeds. */
    public long erasedIn(Export export, Copies copies) {
        return listed(copies, release.recipientsOf(export).leftOut().stream())
                + Copies.union(release.frozen().allSeeds().flatMap(copies::of), RowEraser.Copy::keys)
                        .getLongCardinality();
    }

    /** Returns the erased keys that this release contributed to an export of the contact history. */
    public RoaringBitmap erasedIn(Export.Contacts export, Copies copies) {
        Integer batches = export.withholdings().get(release.id());
        return batches == null
                ? new RoaringBitmap()
                : RoaringBitmap.andNot(
                        Copies.union(copies.of(release.frozen().selected().rows()), RowEraser.Copy::keys),
                        Copies.union(
                                release.withholdings().stream()
                                        .limit(batches)
                                        .flatMap(batch ->
                                                copies.of(batch.decisions().rows())),
                                RowEraser.Copy::keys));
    }

    /** Points the catalog at the erasure's copies of the files. The release's waterfall totals do not change. */
    public void replaceBy(Copies copies) {
        Release.Frozen frozen = release.frozen();
        store(frozen.withSelected(frozen.selected().in(copies))
                .withOthers(frozen.others().in(copies))
                .withRescued(
                        release.pruned()
                                ? frozen.rescued()
                                : copies.of(rescued(), RowEraser.Kind.RANKED).parts())
                .withSeeds(frozen.seeds() == null ? null : copies.of(frozen.seeds(), RowEraser.Kind.PLAIN))
                .withOfferSeeds(
                        Maps.transformValues(frozen.offerSeeds(), rows -> copies.of(rows, RowEraser.Kind.PLAIN)))
                .withErased(frozen.erased() + listed(copies, release.recipients().leftOut().stream())));
        replace("withholdings", Lists.transform(release.withholdings(), Withholding::decisions), copies);
        replace("bounces", Lists.transform(release.bounces(), Bounces::decisions), copies);
    }

    /** Masks each group name that is not in {@code present}, since only erased customers had that value. */
    public void keepGroupNames(Set<String> present) {
        Release.Frozen frozen = release.frozen();
        store(frozen.withWaterfall(frozen.waterfall()
                .withGroupsNamed(name -> name.isEmpty() || present.contains(name) ? name : ErasedText.MARK)));
    }

    private long listed(Copies copies, Stream<DecisionTable> leftOut) {
        return RoaringBitmap.andNot(
                        Copies.union(copies.of(release.frozen().selected().rows()), RowEraser.Copy::selected),
                        Copies.union(leftOut.flatMap(table -> copies.of(table.rows())), RowEraser.Copy::ranks))
                .getLongCardinality();
    }

    private StoredRows rescued() {
        List<StoredRows.Part> parts = release.frozen().rescued();
        return new StoredRows(
                parts.isEmpty() ? List.of() : release.candidates(engine).rows().fields(), parts);
    }

    private void store(Release.Frozen frozen) {
        engine.catalog().execute("update releases set document = ? where id = ?", Json.write(frozen), release.id());
    }

    private void replace(String table, List<DecisionTable> byNumber, Copies copies) {
        String update = "update " + table + " set document = ? where release_id = ? and number = ?";
        engine.catalog().change(handle -> {
            for (int number = 0; number < byNumber.size(); number++) {
                handle.execute(update, Json.write(byNumber.get(number).in(copies)), release.id(), number);
            }
        });
    }
}
