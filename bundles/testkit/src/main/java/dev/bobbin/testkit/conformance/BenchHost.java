package dev.bobbin.testkit.conformance;

import dev.bobbin.api.device.DeviceHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A node's part for drivers that are tried without one. It makes no check of its own accord. */
record BenchHost(Path folder, Runnable onChange) implements DeviceHost {
    @Override
    public Path stateFolder() throws IOException {
        return Files.createDirectories(folder);
    }

    @Override
    public void devicesChanged() {
        onChange.run();
    }
}
