package dev.bobbin.resourcemanager.rollout;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reaches a node by the address of its web routes. A refusal is a {@link PluginException}, and no answer an {@link IOException}. */
public interface NodeGateway {
    /** Empty if it is not a Bobbin NodeManager. */
    Optional<List<NodePlugin>> plugins(String address) throws IOException;

    /** Returns when the node has tried the bundle's plugins. */
    void install(String address, byte[] jar, boolean allowsFewerDevices) throws IOException;

    /** Takes {@code BUNDLE@VERSION}. It is no fault if the node lacks that. */
    void remove(String address, String origin) throws IOException;
}
