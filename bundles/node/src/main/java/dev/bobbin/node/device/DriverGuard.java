package dev.bobbin.node.device;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginFailure;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** The one way into a device plugin's code: on a thread that can be given up, and for a limited time. */
record DriverGuard(PluginExecutor executor, AvailablePlugin offer) {
    /** {@code task} continues "failed to". */
    <T> T call(String task, Duration limit, Callable<T> code) throws DriverFault {
        try {
            return executor.call(offer.origin(), limit, () -> Objects.requireNonNull(code.call(), "it returned null"));
        } catch (PluginFailure failure) {
            Throwable cause = failure.getCause() instanceof UncheckedIOException unchecked
                    ? unchecked.getCause()
                    : failure.getCause();
            String subject = "The plugin " + offer.name() + " " + offer.version() + " failed to " + task + ": ";
            if (cause instanceof IOException refusal) {
                throw new DriverFault(
                        subject + FileTrees.explain(refusal), false, refusal.getCause() instanceof TimeoutException);
            }
            if (cause instanceof ConfigurationException refusal) {
                throw new DriverFault(subject + refusal.getMessage(), false, false);
            }
            throw new DriverFault(subject + "it " + failure.getMessage(), true, failure.isHang());
        }
    }
}
