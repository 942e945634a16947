package dev.shortlist.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.run.store.Run;
import org.junit.jupiter.api.Test;

class WorkspaceInvariantsTest extends EngineTest {
    @Test
    void aLostFileAndADanglingPinAreFoundOut() {
        write("data.csv", "id,x\n1,1\n");
        Run run = scoreByX("{location: data.csv, key: id}", "", "");
        WorkspaceInvariants.check(address());
        WorkspaceInvariants.skip();

        engine.folder().delete(run.scores(engine.folder()).rows().parts().get(0).file());
        assertThatThrownBy(() -> WorkspaceInvariants.check(address()))
                .hasMessageContaining("A file that the catalog names");

        engine.catalog().change(handle -> handle.execute("insert into pins values ('campaign c', 'run 2')"));
        assertThatThrownBy(() -> WorkspaceInvariants.check(address()))
                .hasMessageContaining("A run that is pinned exists");
    }
}
