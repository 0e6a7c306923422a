package dev.bobbin.itests.jobs;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A device plugin with two devices, and the flaw that its bundle names. It writes a line for each call to its node's journal. */
public final class Widgets implements DevicePlugin {
    public static final String TYPE = "example.com/widget";
    public static final String JOURNAL = "bobbin.plugin.widgets.journal";

    /** A file in the bundle, with its version and its flaw. */
    static final String BUILD = "build.txt";

    public enum Flaw {
        NONE,
        FINDS_NOTHING,
        FINDS_ONE,
        CANNOT_PREPARE,
        HALTS,
        LEAKS_A_THREAD
    }

    @Override
    public String name() {
        return "widgets";
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        try (InputStream file = Objects.requireNonNull(Widgets.class.getResourceAsStream("/" + BUILD))) {
            String[] build = new String(file.readAllBytes(), StandardCharsets.UTF_8).split(" ", -1);
            return new Driver(
                    build[0],
                    Flaw.valueOf(build[1]),
                    Path.of(context.settings().text(JOURNAL).orElseThrow()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Driver(String version, Flaw flaw, Path journal) implements DeviceDriver {
        @Override
        public void start(DeviceHost host) {
            if (flaw == Flaw.LEAKS_A_THREAD) {
                Executors.newFixedThreadPool(1, task -> new Thread(task, "widget-poller"))
                        .execute(() -> {});
            }
        }

        @Override
        public List<Device> discover() throws IOException {
            note("discover");
            if (flaw == Flaw.HALTS) {
                Runtime.getRuntime().halt(1);
            }
            return Stream.of("left", "right")
                    .limit(Map.of(Flaw.FINDS_NOTHING, 0, Flaw.FINDS_ONE, 1).getOrDefault(flaw, 2))
                    .map(id -> Device.of(id, TYPE, List.of()))
                    .toList();
        }

        @Override
        public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
            note("prepare");
            if (flaw == Flaw.CANNOT_PREPARE) {
                throw new IOException("the widget is jammed");
            }
            return DeviceAccess.of(Map.of("WIDGETS_VERSION", version));
        }

        /** Its class is first loaded here, which may be after the bundle's removal. */
        private record Release() {}

        @Override
        public void release(List<DeviceShare> shares) throws IOException {
            note(new Release().getClass().getSimpleName().toLowerCase(Locale.ROOT));
        }

        private void note(String call) throws IOException {
            Files.writeString(
                    journal, version + " " + call + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }
}
