package dev.bobbin.daemon;

import java.nio.file.Path;

/**
 * Says where the log goes, through the properties that the launcher reads. Call it before
 * anything asks for a logger. Other commands log only warnings and errors, to standard error.
 */
public final class Logging {
    private Logging() {}

    /** For a daemon, whose supervisor collects its standard error. */
    public static void toConsole() {
        System.getProperties().putIfAbsent("bobbin.log.level", "INFO");
    }

    /** For an embedded cluster, whose terminal is the user's. */
    public static void toFile(Path file) {
        System.getProperties().putIfAbsent("bobbin.log.level", "INFO");

        System.getProperties()
                .putIfAbsent("bobbin.log.file", file.toAbsolutePath().toString());
    }
}
