package dev.bobbin.config;

import dev.bobbin.api.settings.Settings;
import java.util.Optional;

/**
 * Under which accounts a NodeManager that is root's runs containers. With neither of these, it is its own.
 *
 * @param shared the one account of all containers
 * @param areSubmitters whether each has its submitter's
 */
public record ContainerAccounts(Optional<String> shared, boolean areSubmitters) {
    /** All that a NodeManager other than root's can do. */
    public static final ContainerAccounts DAEMON = new ContainerAccounts(Optional.empty(), false);

    private static final String NONSECURE = "yarn.nodemanager.linux-container-executor.nonsecure-mode.";

    public static ContainerAccounts of(Settings settings) {
        Optional<String> mode = settings.text("bobbin.nodemanager.container-user");
        if (mode.equals(Optional.of("nodemanager"))) {
            return DAEMON;
        }
        boolean hasLinuxExecutor = settings.text("yarn.nodemanager.container-executor.class")
                .filter(name -> name.endsWith(".LinuxContainerExecutor"))
                .isPresent();
        boolean limitsUsers = settings.flag(NONSECURE + "limit-users", hasLinuxExecutor || mode.isEmpty());
        return limitsUsers && !Protection.of(settings).usesKerberos()
                ? new ContainerAccounts(
                        Optional.of(settings.text(NONSECURE + "local-user").orElse("nobody")), false)
                : new ContainerAccounts(Optional.empty(), true);
    }
}
