package dev.bobbin.api.plugin;

import java.util.Locale;

/** The decisions that a plugin can take over. Any plugin of one kind works with any of the others.
 * A later version may add kinds after these, so a {@code switch} over them needs a default. */
public enum PluginKind {
    /** Who is next, and who gives way. */
    SCHEDULER,
    /** How resource vectors compare and round. */
    CALCULATOR,
    /** How requests with constraints are solved. */
    PLACEMENT,
    /** Which of the nodes that fit is best. */
    RANKER,
    /** What a node has, and how a container gets it. */
    DEVICE,
    /** Whether a submission is taken, and on what terms. */
    ADMISSION;

    /** The word for this kind in commands and settings. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
