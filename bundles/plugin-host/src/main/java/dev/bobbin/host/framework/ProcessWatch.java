package dev.bobbin.host.framework;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;

/** Tells a {@link PluginSupervisor} of the end of the JVM, and of a heap that collections no longer clear. */
final class ProcessWatch implements AutoCloseable {
    private static final String PROCESS = UUID.randomUUID().toString();
    private static final double FULL = 0.85;
    private static final double NO_LONGER_FULL = 0.7;

    /** Whatever status the plugin has asked for, a service manager must see a failure, and start the daemon again. */
    private static final int INTERNAL_ERROR = 70;

    private final PluginSupervisor supervisor;
    private final Thread exitHook = new Thread(this::exiting, "plugin-exit");
    private final NotificationListener collections = (notification, unused) -> collected();
    private final List<NotificationEmitter> collectors = ManagementFactory.getGarbageCollectorMXBeans().stream()
            // A concurrent collector pauses before it has freed anything.
            .filter(collector -> !collector.getName().endsWith("Pauses"))
            .map(NotificationEmitter.class::cast)
            .toList();

    /** Only the JVM's thread for notifications uses it. */
    private boolean isFull;

    ProcessWatch(PluginSupervisor supervisor) {
        this.supervisor = supervisor;
        Runtime.getRuntime().addShutdownHook(exitHook);
        collectors.forEach(collector -> collector.addNotificationListener(collections, null, null));
    }

    static CrashRecord.Machine machine() throws IOException {
        Path kernel = Path.of("/proc/sys/kernel");
        return new CrashRecord.Machine(
                firstLine(kernel.resolve("hostname")), firstLine(kernel.resolve("random/boot_id")), PROCESS);
    }

    private static String firstLine(Path file) throws IOException {
        return Files.readAllLines(file).get(0);
    }

    private void collected() {
        Runtime jvm = Runtime.getRuntime();
        double used = (double) (jvm.totalMemory() - jvm.freeMemory()) / jvm.maxMemory();
        if (isFull ? used < NO_LONGER_FULL : used > FULL) {
            isFull = !isFull;
            supervisor.setHeapFull(isFull);
        }
    }

    private void exiting() {
        if (supervisor.blameExit()) {
            Runtime.getRuntime().halt(INTERNAL_ERROR);
        }
    }

    @Override
    public void close() throws ListenerNotFoundException {
        for (NotificationEmitter collector : collectors) {
            collector.removeNotificationListener(collections);
        }
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException e) {
            // The JVM is shutting down, and the hook has run.
        }
    }
}
