package dev.bobbin.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TextFuzzerTest {
    @Test
    void resourceValuesGiveAValueOrAClearError() {
        TextFuzzer.check(
                1,
                text -> ResourceTypes.DEFAULT.parse(text, Resources.NONE),
                IllegalArgumentException.class,
                "memory-mb=4Gi, vcores=2",
                "memory=1536",
                "memory-mb=2.5G,vcores=1k");
    }

    @Test
    void aParserThatCrashesIsFoundOut() {
        assertThatThrownBy(() -> TextFuzzer.check(1, Integer::parseInt, IllegalArgumentException.class, "12"))
                .hasCauseInstanceOf(NumberFormatException.class);
    }

    @Test
    void aParserThatRefusesNothingIsFoundOut() {
        assertThatThrownBy(() -> TextFuzzer.check(1, String::strip, IOException.class, "12"))
                .hasMessageContaining("refused nothing");
    }
}
