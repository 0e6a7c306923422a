package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ExitStatus;

/**
 * How a container ended.
 *
 * @param status the command's exit code, or one of {@link ExitStatus}
 */
public record Exit(int status, String diagnostics) {
    /** As in Hadoop, a command that was killed by KILL or TERM was meant to end. */
    public static boolean isFailure(int status) {
        return status != 0 && status != 137 && status != 143;
    }
}
