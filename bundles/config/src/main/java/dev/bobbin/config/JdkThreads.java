package dev.bobbin.config;

import java.util.regex.Pattern;

/** Knows the threads that the JDK starts for whoever needs one first, and that are therefore nobody's leak. */
public final class JdkThreads {
    private static final Pattern SHARED =
            Pattern.compile("process reaper.*|CompletableFutureDelayScheduler|Keep-Alive-.*");

    private JdkThreads() {}

    public static boolean isShared(Thread thread) {
        return SHARED.matcher(thread.getName()).matches();
    }
}
