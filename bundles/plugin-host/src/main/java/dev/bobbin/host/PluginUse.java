package dev.bobbin.host;

import java.util.Map;

/** Tells a host which plugins a daemon depends on, so that a death or a leak is held against the right ones. */
@FunctionalInterface
public interface PluginUse {
    /** The origins of the plugins in force, each with whether it has proved itself. Any thread asks, so it must not wait. */
    Map<String, Boolean> inForce();

    /** Called when a plugin's leak is found, and again if it outlasts the plugin's removal. */
    default void leaked(LeakedThreads threads) {}
}
