package dev.bobbin.node.device;

import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the node does for the drivers of one plugin. */
final class DriverHost implements DeviceHost {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    private final Path root;
    private final String plugin;
    private final Executor threads;
    private final Runnable check;
    private final AtomicBoolean isPending = new AtomicBoolean();
    private final Object checking = new Object();

    /** {@code root} has a folder for the machine's present boot, and in that one for each plugin. */
    DriverHost(Path root, String plugin, Executor threads, Runnable check) {
        this.root = root;
        this.plugin = plugin;
        this.threads = threads;
        this.check = check;
    }

    @Override
    public Path stateFolder() throws IOException {
        Path present = root.resolve(Files.readString(BOOT_ID).strip());
        // The hosts of all plugins share the root.
        synchronized (DriverHost.class) {
            for (Path boot : FileTrees.list(root)) {
                if (!boot.equals(present)) {
                    FileTrees.delete(boot);
                }
            }
            return FileTrees.create(
                    present.resolve("plugin-" + URLEncoder.encode(plugin, StandardCharsets.UTF_8)), "rwx------");
        }
    }

    /** However often it is called, one check runs and one waits. */
    @Override
    public void devicesChanged() {
        if (isPending.compareAndSet(false, true)) {
            threads.execute(() -> {
                synchronized (checking) {
                    isPending.set(false);
                    check.run();
                }
            });
        }
    }
}
