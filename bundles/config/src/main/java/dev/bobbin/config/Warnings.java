package dev.bobbin.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The warnings about one reading of a configuration. The same one twice counts once. Thread-safe. */
final class Warnings {
    private final Set<String> all = new LinkedHashSet<>();
    private Consumer<String> listener = warning -> {};

    synchronized void add(String warning) {
        if (all.add(warning)) {
            listener.accept(warning);
        }
    }

    synchronized List<String> all() {
        return List.copyOf(all);
    }

    /** Passes on those so far, and each later one, in the place of any other listener. */
    synchronized void forward(Consumer<String> next) {
        all.forEach(next);
        listener = next;
    }
}
