package dev.bobbin.node.daemon;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.node.device.Inventory;
import dev.bobbin.node.port.NodeResources;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a node offers: the devices that it has now, and the amounts in its files. Of those it gains the types that the
 * files come to offer; no amount that it has from them ever changes.
 */
final class OfferedResources {
    static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(OfferedResources.class);

    // As of the last gain. A type that was declared since, by mistake perhaps, may go again.
    private Configuration configuration;
    private String lastFault = "";
    private volatile OnDisk onDisk;

    private record OnDisk(Configuration configuration, Resources capacity) {}

    OfferedResources(Configuration configuration) throws IOException {
        this.configuration = configuration;
        onDisk = new OnDisk(configuration, Capacity.of(configuration.settings(), configuration.resourceTypes()));
    }

    /** The files as they last were without a fault. */
    Configuration configuration() {
        return onDisk.configuration();
    }

    long vcores() {
        return onDisk.capacity().vcores();
    }

    NodeResources with(Inventory devices) {
        OnDisk now = onDisk;
        ResourceTypes types = now.configuration().resourceTypes();
        Resources capacity = now.capacity();
        for (int index = Resources.VCORES + 1; index < types.size(); index++) {
            capacity = capacity.with(
                    index, devices.counts().getOrDefault(types.get(index).name(), capacity.get(index)));
        }
        return new NodeResources(types, capacity, devices.sharesGpus(), devices.layout());
    }

    /** Reads the files again, and says whether they have changed. A fault in them changes nothing, and is logged once. */
    synchronized boolean check() {
        Settings before = configuration().settings();
        try {
            Configuration next = configuration.reloaded();
            Resources offered = Capacity.of(next.settings(), next.resourceTypes());
            Resources capacity = onDisk.capacity();
            for (int index = Resources.VCORES + 1; index < next.resourceTypes().size(); index++) {
                if (capacity.get(index) == 0) {
                    capacity = capacity.with(index, offered.get(index));
                }
            }
            if (!capacity.equals(onDisk.capacity())) {
                configuration = next;
            }
            onDisk = new OnDisk(next, capacity);
            lastFault = "";
        } catch (ConfigurationException | IOException e) {
            String fault = String.valueOf(e.getMessage());
            if (!fault.equals(lastFault)) {
                LOG.warn("Cannot read the changes in {}:\n{}", configuration.directory(), fault);
            }
            lastFault = fault;
        }
        return !List.copyOf(before.all())
                .equals(List.copyOf(configuration().settings().all()));
    }
}
