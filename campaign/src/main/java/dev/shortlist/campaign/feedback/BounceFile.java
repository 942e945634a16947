package dev.shortlist.campaign.feedback;

import com.google.common.collect.Streams;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.CsvSettings;
import dev.shortlist.source.KeyFile;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A file of bounces, which may have the headings, the encoding and the separator of the release's own file. */
record BounceFile(ScoringEngine engine, Release release) {

    /** Returns the text of each row's key, which is null for a blank key. */
    StoredRows copyKeys(SourceDefinition file, String directory) {
        List<Layout> layouts = release.frozen().campaign().layouts();
        String key = release.frozen().selected().key().name();
        List<String> names = Stream.concat(
                        Stream.of(key), layouts.stream().flatMap(layout -> layout.headingsOfKey(key).stream()))
                .distinct()
                .toList();
        CsvSettings stated = file.csv();
        List<CsvSettings> spellings = Streams.concat(
                        Stream.of(stated),
                        layouts.stream().map(layout -> stated.or(new CsvSettings(null, layout.encoding(), null, null))),
                        layouts.stream()
                                .map(layout ->
                                        stated.or(new CsvSettings(layout.separator(), layout.encoding(), null, null))))
                .toList();
        List<ShortlistException> failures = new ArrayList<>();
        for (CsvSettings spelling : spellings) {
            try {
                return new KeyFile(engine.sources(), file.with(null, spelling), names)
                        .copyTo(engine.folder(), directory);
            } catch (ShortlistException e) {
                failures.add(e);
            }
        }
        // Report the attempt with the layout's encoding: its error is the likeliest to be about the file itself.
        throw failures.get(Math.min(1, failures.size() - 1));
    }
}
