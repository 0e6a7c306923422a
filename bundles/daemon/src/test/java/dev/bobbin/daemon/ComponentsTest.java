package dev.bobbin.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComponentsTest {
    @Test
    void aFailedStartStopsEveryPartInReverseOrderEvenIfOneFails() {
        List<String> stopped = new ArrayList<>();

        assertThatThrownBy(() -> Components.assemble(parts -> {
                    parts.add(() -> stopped.add("first"));
                    parts.add(() -> {
                        throw new IOException("stuck");
                    });
                    parts.add(() -> stopped.add("last"));
                    throw new IOException("port in use");
                }))
                .hasMessage("port in use");

        assertThat(stopped).containsExactly("last", "first");
    }

    @Test
    void partsStopOnAThreadThatIsNotInterrupted() {
        List<Boolean> interrupted = new ArrayList<>();
        Components parts = new Components();
        parts.add(() -> interrupted.add(Thread.currentThread().isInterrupted()));

        Thread.currentThread().interrupt();
        parts.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(interrupted).containsExactly(false);
    }
}
