package dev.bobbin.testkit.conformance;

import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The drivers of one check, which share a state folder. Closing stops them and removes it. */
final class StartedDrivers implements AutoCloseable {
    private final PluginUnderTest subject;
    private final Path folder;
    private final BenchHost host;
    private final List<DeviceDriver> started = new ArrayList<>();

    /** A check that needs drivers. */
    interface Use {
        void run(StartedDrivers drivers) throws Exception;
    }

    private StartedDrivers(PluginUnderTest subject) throws IOException {
        this.subject = subject;
        folder = Files.createTempDirectory("bobbin-device-check-");
        host = new BenchHost(folder, () -> {});
    }

    static Check check(String claim, Use use) {
        return new Check(claim, subject -> {
            try (StartedDrivers drivers = new StartedDrivers(subject)) {
                use.run(drivers);
            }
        });
    }

    DeviceHost host() {
        return host;
    }

    DeviceDriver start() {
        DeviceDriver driver = subject.create(DeviceDriver.class, CallMonitor.CallMode.MAY_BLOCK);
        try {
            driver.start(host);
        } catch (IOException e) {
            throw new Check.Skipped("It cannot start on this machine: " + e.getMessage());
        }
        started.add(driver);
        return driver;
    }

    @Override
    public void close() throws IOException {
        try {
            for (DeviceDriver driver : started) {
                driver.stop(host);
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
