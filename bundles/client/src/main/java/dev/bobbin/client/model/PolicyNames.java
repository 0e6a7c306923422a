package dev.bobbin.client.model;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Names policies as a swap takes them. */
public final class PolicyNames {
    private PolicyNames() {}

    /** As {@link #exact}, with the version of {@code BUNDLE@VERSION}. */
    public static String ofOrigin(String name, String origin) {
        return exact(name, origin.contains("@") ? origin.replaceAll("[^,]*@", "") : "");
    }

    /** {@code NAME@VERSION}, or the name alone if it has no version. For admission, all three are lists between commas. */
    public static String exact(String name, @Nullable String version) {
        if (version == null || version.isEmpty()) {
            return name;
        }
        String[] names = name.split(",", -1);
        String[] versions = version.split(",", -1);
        return IntStream.range(0, names.length)
                .mapToObj(index -> names[index] + "@" + versions[Math.min(index, versions.length - 1)])
                .collect(Collectors.joining(","));
    }
}
