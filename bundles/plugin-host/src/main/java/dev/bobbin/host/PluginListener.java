package dev.bobbin.host;

import java.util.Optional;

/** A part of a daemon that runs plugins of a {@link PluginHost}. */
@FunctionalInterface
public interface PluginListener {
    /** A bundle has come or gone. Called on the thread that asked for it, with no lock of the host's held. */
    void offersChanged();

    /** Why a plugin must not be removed now, as a sentence. Called under the host's lock, so it must not wait. */
    default Optional<String> veto(AvailablePlugin offer) {
        return Optional.empty();
    }
}
