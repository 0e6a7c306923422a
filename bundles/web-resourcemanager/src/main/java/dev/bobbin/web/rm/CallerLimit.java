package dev.bobbin.web.rm;

import dev.bobbin.web.http.HttpError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;

/** Bounds the threads that one kind of slow call holds, and keeps some of them from any one caller. Thread-safe. */
public final class CallerLimit {
    /** Few, since all the limits together must leave some of the server's 64 threads to other routes. */
    private static final int LEFT_TO_OTHERS = 2;

    private final int mostOfOne;
    private final String what;

    /** Has a caller's name once for each of its calls. */
    private final List<String> callers = new ArrayList<>();

    /** @param what the calls, in the plural, for the refusal */
    public CallerLimit(int mostOfOne, String what) {
        this.mostOfOne = mostOfOne;
        this.what = what;
    }

    /** Past the limit it does not wait, and throws an {@link HttpError} with the status 429. */
    public <T> T call(String caller, Supplier<T> work) {
        enter(caller);
        try {
            return work.get();
        } finally {
            leave(caller);
        }
    }

    private synchronized void enter(String caller) {
        if (Collections.frequency(callers, caller) == mostOfOne) {
            throw refusal(caller + " has " + mostOfOne + " " + what + " under way already");
        }
        if (callers.size() == mostOfOne + LEFT_TO_OTHERS) {
            throw refusal("Too many " + what + " are under way");
        }
        callers.add(caller);
    }

    private synchronized void leave(String caller) {
        callers.remove(caller);
    }

    private static HttpError refusal(String cause) {
        return new HttpError(HttpStatus.TOO_MANY_REQUESTS_429, cause + ". Try again in a moment.");
    }
}
