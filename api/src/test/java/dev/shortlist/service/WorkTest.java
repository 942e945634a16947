package dev.shortlist.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.json.Json;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkTest {
    /** The names that jobs in existing catalogs have.  */
    private static final List<String> STORED_KINDS = List.of(
            "score",
            "fire",
            "deliver",
            "write scores",
            "write release",
            "write contacts",
            "sample",
            "count",
            "accept",
            "preview",
            "sample file",
            "release",
            "review",
            "undelivered",
            "holdout",
            "why",
            "profile run",
            "profile release",
            "erase",
            "evaluate",
            "report");

    @Test
    void everyKindOfWorkIsReadAndWrittenUnderItsStoredName() {
        for (String kind : STORED_KINDS) {
            Work work = Json.read("{\"kind\":\"" + kind + "\"}", Work.class);
            assertThat(Json.write(work)).startsWith("{\"kind\":\"" + kind + "\"");
        }
        assertThat(Arrays.stream(Work.class.getDeclaredClasses())
                        .filter(Class::isRecord)
                        .count())
                .isEqualTo(STORED_KINDS.size());
    }

    @Test
    void aStoredJobKeepsItsValues() {
        String stored = "{\"kind\":\"why\",\"run\":\"12\",\"key\":\"1042\"}";
        assertThat(Json.read(stored, Work.class)).isEqualTo(new Work.Why("12", "1042"));
        assertThat(Json.write(new Work.Why("12", "1042"))).isEqualTo(stored);
    }
}
