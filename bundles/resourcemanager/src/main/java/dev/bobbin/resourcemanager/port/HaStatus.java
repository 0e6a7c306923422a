package dev.bobbin.resourcemanager.port;

import java.util.Optional;

/** What a ResourceManager knows of its peers and its store, whether or not it is the active one. */
public interface HaStatus {
    /** The only ResourceManager of its cluster. */
    record Alone(String store) implements HaStatus {
        @Override
        public String connection() {
            return "ResourceManager HA is not enabled.";
        }

        @Override
        public Optional<String> leader() {
            return Optional.empty();
        }
    }

    /** The kind of store that it keeps its state in. */
    String store();

    /** Why it cannot do its part: that of a standby is to be able to take over. */
    default Optional<String> problem() {
        return Optional.empty();
    }

    /** The state of its connection to ZooKeeper. */
    String connection();

    /** The {@code host:port} of the web routes of another that is active, as far as this one knows. */
    Optional<String> leader();
}
