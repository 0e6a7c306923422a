package dev.bobbin.node.device;

import java.io.IOException;

/** A call into a device plugin that failed. The message names the plugin. */
final class DriverFault extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean isDefect;
    private final boolean isSlow;

    DriverFault(String message, boolean isDefect, boolean isSlow) {
        super(message);
        this.isDefect = isDefect;
        this.isSlow = isSlow;
    }

    /** Whether the plugin's own code is to blame, rather than a device, a setting or a container. */
    boolean isDefect() {
        return isDefect;
    }

    /** Whether the plugin or its tool ran out of time, which says nothing of the devices. */
    boolean isSlow() {
        return isSlow;
    }
}
