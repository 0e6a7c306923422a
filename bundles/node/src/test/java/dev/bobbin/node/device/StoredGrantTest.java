package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.daemon.store.Codec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StoredGrantTest {
    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT);

    @Test
    void aGrantOfAnEarlierFormatHasNoExtras() throws IOException {
        String stored = """
                {"environment":{"A":"b"},"allowed":["/dev/a"],"denied":["/dev/b"],"mounts":[],"dockerRuntime":null}""";

        DeviceGrant grant = codec.decode(stored.getBytes(StandardCharsets.UTF_8), DeviceGrant.class);

        assertThat(grant.files()).containsExactly(new ContainerEdits.DeviceFile(Path.of("/dev/a"), Path.of("/dev/a")));
        assertThat(grant.extras()).isEmpty();
        assertThatIOException()
                .as("only what is optional may be missing")
                .isThrownBy(() -> codec.decode(
                        stored.replace("\"mounts\":[],", "").getBytes(StandardCharsets.UTF_8), DeviceGrant.class))
                .withMessageContaining("mounts");
    }

    @Test
    void extrasComeBack() throws IOException {
        Path file = Path.of("/dev/a");
        DeviceExtras extras = new DeviceExtras(
                List.of(new ContainerEdits.DeviceFile(file, Path.of("/dev/b"))), List.of(44L), List.of("a.b/c=d"));
        DeviceGrant grant =
                new DeviceGrant(Map.of(), List.of(file), List.of(), List.of(), Optional.empty(), Optional.of(extras));

        assertThat(codec.decode(codec.encode(grant), DeviceGrant.class)).isEqualTo(grant);
    }
}
