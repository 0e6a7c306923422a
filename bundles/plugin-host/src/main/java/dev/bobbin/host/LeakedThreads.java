package dev.bobbin.host;

import java.util.List;

/**
 * Threads that a plugin has started, and that still run although it is out of force.
 *
 * @param names those of the first few
 */
public record LeakedThreads(String origin, boolean isRemoved, int count, List<String> names) {
    /** For the operator. */
    public String notice() {
        return "The plugin " + origin + (isRemoved ? " has been removed" : " is out of force") + ", and has left "
                + count + (count == 1 ? " thread" : " threads") + " running: " + String.join(", ", names)
                + (count > names.size() ? " and others" : "") + ". Only a restart ends them.";
    }
}
