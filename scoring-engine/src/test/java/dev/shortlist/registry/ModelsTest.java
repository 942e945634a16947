package dev.shortlist.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.load.ModelFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModelsTest extends EngineTest {
    private static final byte[] FIRST = Pmml.logistic("string", "good", "bad");
    private static final byte[] SECOND = Pmml.logistic("string", "bad", "good");

    @Test
    void theSameBytesMakeNoNewVersionUnlessTheyRankByAnotherThing() {
        Models models = engine.models();
        assertThat(models.adding("risk", new RankOverrides("bad", null, true))
                        .add(ModelFile.of(FIRST))
                        .created())
                .isTrue();
        assertThat(models.adding("risk", RankOverrides.NONE)
                        .add(ModelFile.of(FIRST))
                        .created())
                .isFalse();
        assertThat(models.adding("risk", new RankOverrides("BAD", null, null))
                        .add(ModelFile.of(FIRST))
                        .created())
                .isFalse();
        assertThat(models.adding("risk", new RankOverrides("good", null, null))
                        .add(ModelFile.of(FIRST))
                        .version()
                        .version())
                .isEqualTo(2);
    }

    @Test
    void aVersionInheritsItsRankingAndIsRefusedIfThatNoLongerFits() {
        engine.models().adding("risk", new RankOverrides("bad", null, true)).add(ModelFile.of(FIRST));
        assertThat(engine.models()
                        .adding("risk", RankOverrides.NONE)
                        .add(ModelFile.of(SECOND))
                        .version()
                        .rankBy())
                .isEqualTo(new RankBy("bad", null, true));
        assertThatThrownBy(
                        () -> engine.models().adding("risk", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("x"))))
                .hasMessageContaining("inherits the class or output of risk@2");
    }

    @Test
    void aPlainNameIsTheChampionElseTheNewest() {
        Models models = engine.models();
        models.adding("risk", RankOverrides.NONE).add(ModelFile.of(FIRST));
        models.adding("risk", RankOverrides.NONE).add(ModelFile.of(SECOND));
        assertThat(models.resolve("risk")).hasToString("risk@2");
        assertThatThrownBy(() -> models.resolve("risk@champion")).hasMessageContaining("no version or alias");
        models.alias("risk", "champion", "1");
        assertThat(Stream.of("risk", "risk@champion", "risk@2")
                        .map(models::resolve)
                        .map(ModelVersion::version))
                .containsExactly(1, 1, 2);
        assertThatThrownBy(() -> models.resolve("rsk")).hasMessageContaining("Did you mean \"risk\"?");
    }
}
