package dev.bobbin.api.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GpuNeedsTest {
    @ParameterizedTest
    @CsvSource({
        "nvidia-a100-sxm4-40gb, true",
        "A100, false",
        "*A100*, true",
        "*A100, false",
        "NVIDIA*40GB, true",
        "*40GB*SXM4*, false",
        "*40GB*40GB, false",
        "A100*, false"
    })
    void aModelIsMatchedWholeByItsLettersAndDigits(String model, boolean matches) {
        GpuPool pool = new GpuPool("a", "NVIDIA A100-SXM4-40GB", 40_960, "", "", 1);

        assertThat(new GpuNeeds(model, 0, false).accepts(pool)).isEqualTo(matches);
    }

    @Test
    void tagsComeBackAndOthersAreLeftAlone() {
        GpuNeeds needs = new GpuNeeds("Tesla T4", 15_000, true);

        assertThat(GpuNeeds.of(needs.tags())).isEqualTo(needs);
        assertThat(GpuNeeds.of(List.of("bobbin.gang", "gpu-model=x"))).isEqualTo(GpuNeeds.NONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"model=", "model=-", "model=a,model=b", "memory-mb=0", "memory-mb=4Gi", "memory=1", "linked=no"})
    void malformedTagsAreRefused(String tags) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GpuNeeds.of(
                        List.of(tags.replaceAll("(^|,)", "$1bobbin.gpu-").split(","))));
    }
}
