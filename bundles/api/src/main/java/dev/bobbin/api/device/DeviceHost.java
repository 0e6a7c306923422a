package dev.bobbin.api.device;

import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** What the node does for a driver that it has {@linkplain DeviceDriver#start started}. Thread-safe. */
@ProviderType
public interface DeviceHost {
    /**
     * A folder of this plugin's on this node, for what it has learnt of the hardware. It outlasts upgrades and restarts of the
     * NodeManager, and is empty after the machine has booted. An earlier driver may still be using it.
     */
    Path stateFolder() throws IOException;

    /** Has the node call {@link DeviceDriver#discover} soon, rather than at its next check. Returns at once. */
    void devicesChanged();
}
