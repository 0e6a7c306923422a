package dev.bobbin.hadoop.wire;

import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Words Hadoop's exceptions for people. */
public final class Causes {
    private Causes() {}

    /** The first line of a failure's message, and that of its root cause. The rest is usually a remote stack trace. */
    public static String summary(Throwable failure) {
        String outer = firstLine(failure);
        String root = rootCause(failure);
        return outer.contains(root) ? outer : outer + ": " + root;
    }

    public static String rootCause(Throwable failure) {
        return firstLine(ExceptionUtils.getRootCause(failure)).strip();
    }

    private static String firstLine(Throwable failure) {
        return Stream.ofNullable(failure.getMessage())
                .flatMap(String::lines)
                .findFirst()
                .orElse(failure.getClass().getSimpleName());
    }
}
