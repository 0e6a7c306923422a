package dev.bobbin.host.framework;

import dev.bobbin.host.LeakedThreads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.osgi.framework.Bundle;

/** Finds the threads that outlast their plugin's time in force. Not thread-safe. */
final class ThreadLeaks {
    private static final int MAX_NAMES = 10;
    private static final int MAX_NAME = 100;

    /** So many looks in a row, since a thread that has been told to end takes a moment. */
    private static final int LOOKS = 3;

    /** What a bundle starts as it is activated may run until it is removed. */
    private final Set<Thread> ofActivations = new HashSet<>();

    private Map<Thread, Integer> looks = Map.of();

    void activated(String origin) {
        ThreadOwners.all().stream()
                .filter(thread ->
                        ThreadOwners.of(thread).map(ThreadOwners::origin).equals(Optional.of(origin)))
                .forEach(ofActivations::add);
    }

    List<LeakedThreads> look(Predicate<String> isInUse) {
        ofActivations.removeIf(thread -> !thread.isAlive());
        Map<Thread, Integer> next = new HashMap<>();
        Map<Bundle, List<String>> names = new TreeMap<>();
        for (Thread thread : ThreadOwners.all()) {
            ThreadOwners.of(thread)
                    .filter(bundle -> isRemoved(bundle)
                            || !(ofActivations.contains(thread) || isInUse.test(ThreadOwners.origin(bundle))))
                    .filter(bundle -> next.merge(thread, looks.getOrDefault(thread, 0) + 1, Math::max) >= LOOKS)
                    .ifPresent(bundle -> names.computeIfAbsent(bundle, unused -> new ArrayList<>())
                            .add(nameOf(thread)));
        }
        looks = next;
        return names.entrySet().stream()
                .map(leak -> new LeakedThreads(
                        ThreadOwners.origin(leak.getKey()),
                        isRemoved(leak.getKey()),
                        leak.getValue().size(),
                        leak.getValue().stream().sorted().limit(MAX_NAMES).toList()))
                .toList();
    }

    private static boolean isRemoved(Bundle bundle) {
        return bundle.getState() == Bundle.UNINSTALLED;
    }

    private static String nameOf(Thread thread) {
        String name = thread.getName().replaceAll("\\p{C}", " ");
        return name.substring(0, Math.min(name.length(), MAX_NAME));
    }
}
