package dev.bobbin.runtime;

import ch.qos.logback.classic.Level;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.slf4j.Logger;

/** Runs the command line of the installation in {@code bobbin.home}, in the way that {@code bin/bobbin} names in {@code bobbin.launch}. */
public final class Launcher {
    private static final long STOP_MILLIS = 30_000;

    /** The JDK reads a credential provider's keys through the class loader of whichever bundle asks. */
    private static final String KEY_STORE_PACKAGES = "com.sun.crypto.provider,javax.crypto,javax.crypto.spec";

    private Launcher() {}

    public static void main(String[] arguments) {
        Signals signals = Signals.interruptThisThread();
        int status;
        try {
            status = run(signals, arguments);
        } catch (IOException | BundleException | InterruptedException e) {
            System.err.println("bobbin: " + (signals.isStopping() ? "Interrupted." : e.getMessage()));
            status = 1;
        } catch (RuntimeException | Error e) {
            // Servers may have threads that would keep a process without a main thread alive.
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
            status = 1;
        }
        System.exit(status);
    }

    private static int run(Signals signals, String[] arguments)
            throws IOException, BundleException, InterruptedException {
        Path home = Path.of(System.getProperty("bobbin.home"));
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        String launch = System.getProperty("bobbin.launch", "framework");
        try (ClassRecording recording = ClassRecording.ifWanted(home)) {
            Optional<Path> state =
                    launch.equals("daemon") ? EntryPoint.stateDirectory(home, arguments) : Optional.empty();
            if (state.isPresent()) {
                try (FrameworkCache cache = FrameworkCache.ofDaemon(state.get(), temporary, Launcher::warn)) {
                    recording.archiveOnceStarted();
                    return runInFramework(home, cache, recording, signals, arguments)
                            .orElse(0);
                }
            }
            OptionalInt status;
            if (launch.equals("plain")) {
                status = execute(EntryPoint.onClassPath(home), Launcher::noService, signals, arguments);
            } else {
                try (FrameworkCache cache = FrameworkCache.create(temporary)) {
                    status = runInFramework(home, cache, recording, signals, arguments);
                }
            }
            if (status.orElseThrow(InterruptedException::new) == 0) {
                recording.archive();
            }
            return status.getAsInt();
        }
    }

    private static OptionalInt runInFramework(
            Path home, FrameworkCache cache, ClassRecording recording, Signals signals, String[] arguments)
            throws IOException, BundleException, InterruptedException {
        Framework framework = start(cache);
        try {
            recording.watch(framework.getBundleContext());
            Installation installation = new Installation(framework.getBundleContext(), home);
            return execute(installation.entryPoint(), installation::service, signals, arguments);
        } finally {
            framework.stop();
            framework.waitForStop(STOP_MILLIS);
        }
    }

    /** Empty if a signal came first. */
    private static OptionalInt execute(
            EntryPoint entry, Function<Class<?>, Object> services, Signals signals, String[] arguments) {
        try {
            return signals.commandMayBegin() ? OptionalInt.of(entry.run(arguments, services)) : OptionalInt.empty();
        } finally {
            signals.commandIsOver();
        }
    }

    private static Object noService(Class<?> type) {
        throw new IllegalStateException("bin/bobbin starts no framework for this command, which needs " + type);
    }

    private static void warn(String warning) {
        System.err.println("warning: " + warning);
    }

    private static Framework start(FrameworkCache cache) throws BundleException {
        System.setProperty("bobbin.tmpdir", cache.folder().toString());
        Framework framework = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(Map.of(
                        Constants.FRAMEWORK_STORAGE,
                        cache.directory().toString(),
                        Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                        sharedPackages(),
                        // Declarative Services would print stack traces beside the log. The plugin host reports the
                        // causes.
                        "ds.log.enabled",
                        Boolean.toString(Boolean.getBoolean("bobbin.debug")),
                        Constants.FRAMEWORK_BOOTDELEGATION,
                        KEY_STORE_PACKAGES,
                        // Its threads would cost more than they save.
                        "felix.resolver.parallelism",
                        "1",
                        "felix.bootdelegation.implicit",
                        "false",
                        // No bundle offers a URL scheme, so the JVM keeps its own handlers.
                        "felix.service.urlhandlers",
                        "false"));
        framework.start();
        return framework;
    }

    /** The log is on the class path, so that it works before any bundle does. */
    private static String sharedPackages() {
        return "org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version="
                + Logger.class.getPackage().getImplementationVersion()
                + ",ch.qos.logback.classic;version="
                + Level.class.getPackage().getImplementationVersion();
    }
}
