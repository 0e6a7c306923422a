package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginFailure;
import dev.bobbin.host.PluginHost;
import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * Where policies are made and tried, away from the kernel's thread and from the caller's.
 *
 * @param patience how long one call into a plugin may take
 */
record Workshop(PluginCatalog catalogue, PluginExecutor executor, Duration patience) {
    /** At a start or in a check no cluster waits, and the JVM is cold. */
    static final Duration UNHURRIED = Duration.ofSeconds(30);

    static Duration patience(Settings settings) {
        return settings.millis("bobbin.policy.timeout-ms", PluginHost.TIMEOUT);
    }

    /**
     * Runs a plugin's code.
     *
     * @param failing continues "The scheduler NAME", if it throws or hangs
     * @throws ConfigurationException if it does, or refuses its configuration
     */
    <T> T call(Pick owner, String failing, Callable<T> code) {
        try {
            return executor.call(owner.origin(), patience, code);
        } catch (PluginFailure failure) {
            throw new ConfigurationException("The " + owner.kind().label() + " " + owner.name() + " " + failing
                    + ": it " + failure.unless(ConfigurationException.class).getMessage());
        }
    }
}
