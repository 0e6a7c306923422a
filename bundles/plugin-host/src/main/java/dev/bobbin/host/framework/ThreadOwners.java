package dev.bobbin.host.framework;

import dev.bobbin.config.JdkThreads;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginHost;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleReference;

/**
 * Tells which installed bundle started a thread. The threads that call plugins give the plugin's class loader as their context's,
 * and every thread inherits that from the one that made it, even in a pool of the JDK's.
 */
final class ThreadOwners {
    private ThreadOwners() {}

    /** All live threads. Unlike a dump of their stacks, it does not pause the JVM. */
    static List<Thread> all() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    static Optional<Bundle> of(Thread thread) {
        return !JdkThreads.isShared(thread) && thread.getContextClassLoader() instanceof BundleReference loader
                ? Optional.of(loader.getBundle())
                        .filter(bundle -> bundle.getLocation().startsWith(PluginHost.INSTALLED))
                : Optional.empty();
    }

    static String origin(Bundle bundle) {
        return bundle.getLocation().substring(PluginHost.INSTALLED.length());
    }

    /** The installed bundle for which a thread is in {@code System.exit}, if one is. */
    static Optional<String> exiting(Collection<String> installed) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Arrays.stream(thread.getValue())
                        .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                                && frame.getMethodName().equals("exit")))
                .map(Map.Entry::getKey)
                .flatMap(thread -> of(thread)
                        .map(ThreadOwners::origin)
                        .or(() -> installed.stream()
                                .filter(origin -> thread.getName().equals(PluginExecutor.threadName(origin)))
                                .findFirst())
                        .stream())
                .findFirst();
    }
}
