package dev.shortlist.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErasedKeysTest {
    @Test
    void aKeyIsErasedWithOrWithoutTheFormulaThatACsvFileWrapsItIn() {
        for (String erased : List.of("00123", "=\"00123\"")) {
            ErasedKeys keys = ErasedKeys.of("salt", List.of(erased));
            assertThat(Stream.of("00123", "=\"00123\"", "123").map(keys::contains))
                    .containsExactly(true, true, false);
        }
    }
}
