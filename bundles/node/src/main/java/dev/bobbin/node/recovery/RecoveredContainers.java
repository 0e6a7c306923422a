package dev.bobbin.node.recovery;

import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import java.util.List;
import java.util.Optional;

/**
 * What an earlier NodeManager has left to this one.
 *
 * @param applications for each, a launch that stands for all of its containers towards the logs and the auxiliary services
 */
public record RecoveredContainers(List<Launch> applications, List<Entry> containers) {
    /**
     * One container. Without a launch record or an exit, it was accepted and not yet started.
     *
     * @param stop why it was told to end
     */
    public record Entry(Launch launch, Optional<LaunchRecord> started, Optional<Exit> stop, Optional<Exit> exit) {}
}
