package dev.bobbin.runtime;

import ch.qos.logback.classic.Level;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.slf4j.Logger;

/**
 * Installs every bundle under {@code bobbin.home}, and calls the function that the command line's offers.
 *
 * <p>The framework's cache is in the temporary folder, except for a daemon. Only the command line knows where that keeps its
 * state, so the framework is started once to ask, and then again with its cache there.
 */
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
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        Optional<Path> state;
        try (FrameworkCache cache = FrameworkCache.create(temporary)) {
            Framework framework = start(cache);
            try {
                Installation installation = install(framework);
                state = installation
                        .<Function<String[], Optional<Path>>>entryPoint(Function.class)
                        .apply(arguments);
                if (state.isEmpty()) {
                    if (!signals.commandMayBegin()) {
                        throw new InterruptedException();
                    }
                    return execute(installation, signals, arguments);
                }
            } finally {
                stop(framework);
            }
        }
        if (signals.isStopping()) {
            return 0;
        }
        try (FrameworkCache cache = FrameworkCache.ofDaemon(state.get(), temporary, Launcher::warn)) {
            Framework framework = start(cache);
            try {
                Installation installation = install(framework);
                return signals.commandMayBegin() ? execute(installation, signals, arguments) : 0;
            } finally {
                stop(framework);
            }
        }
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

    private static Installation install(Framework framework) throws IOException, BundleException {
        return new Installation(framework.getBundleContext(), Path.of(System.getProperty("bobbin.home"), "bundles"));
    }

    private static int execute(Installation installation, Signals signals, String[] arguments) {
        try {
            return installation
                    .<ToIntBiFunction<String[], Function<Class<?>, Object>>>entryPoint(ToIntBiFunction.class)
                    .applyAsInt(arguments, installation::service);
        } finally {
            signals.commandIsOver();
        }
    }

    private static void stop(Framework framework) throws BundleException, InterruptedException {
        framework.stop();
        framework.waitForStop(STOP_MILLIS);
    }
}
