package dev.bobbin.device.kubernetes;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** One registration of a plugin. It follows the plugin's list, and tells the resource of it from one thread at a time. Thread-safe. */
final class PluginSession {
    private final PluginClient client;
    private final Executor background;
    private final HostedResource resource;
    private final AtomicBoolean isPending = new AtomicBoolean();
    private final AtomicBoolean isWatching = new AtomicBoolean();
    private final Object working = new Object();
    private volatile Optional<List<PluginApi.Listed>> latest = Optional.empty();

    PluginSession(PluginClient client, Executor background, HostedResource resource) {
        this.client = client;
        this.background = background;
        this.resource = resource;
    }

    PluginClient client() {
        return client;
    }

    /** Returns at once. However often it is called, one round runs and one waits. */
    void poll() {
        if (isPending.compareAndSet(false, true)) {
            background.execute(this::work);
        }
    }

    private void work() {
        synchronized (working) {
            isPending.set(false);
            try {
                client.ping();
                if (isWatching.compareAndSet(false, true)) {
                    client.watch(this::listed, this::ended);
                }
                Optional<List<PluginApi.Listed>> devices = latest;
                if (devices.isPresent()) {
                    requireIds(devices.get());
                    resource.update(this, devices.get());
                }
            } catch (IOException e) {
                resource.fail(this, String.valueOf(e.getMessage()));
            }
        }
    }

    private static void requireIds(List<PluginApi.Listed> devices) throws IOException {
        if (devices.size() > KubernetesDriver.MOST_DEVICES) {
            throw new IOException(
                    "it lists " + devices.size() + " devices, and the limit is " + KubernetesDriver.MOST_DEVICES);
        }
        Set<String> seen = new HashSet<>();
        for (PluginApi.Listed device : devices) {
            if (!device.id().matches("\\P{Cntrl}{1,255}") || !seen.add(device.id())) {
                throw new IOException("it lists a device twice, or without a usable id");
            }
        }
    }

    private void listed(List<PluginApi.Listed> devices) {
        latest = Optional.of(devices);
        poll();
    }

    /** The next check watches again, in case only the stream has broken. */
    private void ended(String cause) {
        latest = Optional.empty();
        background.execute(() -> {
            // After any round that still had the list.
            synchronized (working) {
                resource.fail(this, cause);
                isWatching.set(false);
            }
        });
    }
}
