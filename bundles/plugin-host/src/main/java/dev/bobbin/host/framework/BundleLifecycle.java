package dev.bobbin.host.framework;

import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginFailure;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops an installed bundle through the executor, since both run its code. */
record BundleLifecycle(Bundle bundle, String origin, PluginExecutor executor, Duration limit) {
    private static final Logger LOG = LoggerFactory.getLogger(BundleLifecycle.class);

    /**
     * Starts the bundle and inspects it. If either fails, the bundle is uninstalled.
     *
     * @throws PluginException with the cause
     */
    <T> T start(Supplier<T> inspection) {
        // A thread that hangs in the bundle holds its lock. So whoever comes second, that thread or this, cleans up.
        AtomicBoolean isOneDone = new AtomicBoolean();
        try {
            return executor.call(origin, limit, () -> {
                try {
                    bundle.start();
                    return inspection.get();
                } finally {
                    if (isOneDone.getAndSet(true)) {
                        Thread.interrupted();
                        bundle.uninstall();
                    }
                }
            });
        } catch (PluginFailure failure) {
            if (isOneDone.getAndSet(true)) {
                uninstall();
            }
            String cause = failure.unless(PluginException.class).getCause() instanceof BundleException refusal
                    ? BundleFaults.describe(refusal)
                    : "does not start: it " + failure.getMessage() + ".";
            throw new PluginException(Fault.INVALID, "The bundle " + origin + " " + cause);
        }
    }

    void uninstall() {
        try {
            executor.call(origin, limit, () -> {
                bundle.uninstall();
                return true;
            });
        } catch (PluginFailure failure) {
            LOG.warn("The bundle {} may stay loaded until the next start: it {}", origin, failure.getMessage());
        }
    }
}
