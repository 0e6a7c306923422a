package dev.bobbin.node.executor;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;

/** A configuration for Hadoop's {@code LinuxContainerExecutor}. */
public final class LinuxExecutor {
    private static final String CLASS = "yarn.nodemanager.container-executor.class";

    private LinuxExecutor() {}

    /**
     * Whether the settings name it.
     *
     * @throws ConfigurationException for an executor that is not one of Hadoop's two
     */
    public static boolean isConfigured(Settings settings) {
        return settings.parse(CLASS, name -> {
                    if (!name.endsWith(".LinuxContainerExecutor") && !name.endsWith(".DefaultContainerExecutor")) {
                        throw new IllegalArgumentException("'" + name + "' is not supported; remove the property");
                    }
                    return name.endsWith(".LinuxContainerExecutor");
                })
                .orElse(false);
    }
}
