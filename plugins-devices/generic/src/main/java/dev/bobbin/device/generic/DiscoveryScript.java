package dev.bobbin.device.generic;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An operator's program that prints a line for each device: its id, then any of its files and {@code key=value}
 * attributes. The key {@code withheld} keeps it from containers.
 */
record DiscoveryScript(String type, Path program, Duration timeout) implements GenericDriver.Source {
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|[^\\s\"])++|\"");
    private static final Pattern ID = Pattern.compile("[\\w/][\\w/.:@-]*");
    private static final Pattern ATTRIBUTE = Pattern.compile("([A-Za-z][\\w.-]*)=(.+)");
    private static final String WITHHELD = "withheld";
    private static final int MOST_QUOTED = 200;

    @Override
    public List<Device> find() throws IOException {
        return parse(new Tool(program, timeout).run());
    }

    List<Device> parse(String output) throws IOException {
        Map<String, Device> devices = new LinkedHashMap<>();
        Set<Set<Path>> files = new HashSet<>();
        List<String> lines = output.lines().map(String::strip).toList();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            try {
                List<String> words = words(line);
                if (!words.isEmpty()) {
                    Device device = device(words);
                    if (devices.put(device.id(), device) != null) {
                        throw new IllegalArgumentException("an earlier line has the same id");
                    }
                    if (!device.nodes().isEmpty() && !files.add(Set.copyOf(device.nodes()))) {
                        throw new IllegalArgumentException(
                                "an earlier line has the same files; list those that all devices need in shared-files");
                    }
                }
            } catch (IllegalArgumentException e) {
                throw new IOException(
                        "Line " + number + " of the output of " + program + " is '" + shortened(line) + "': "
                                + e.getMessage(),
                        e);
            }
        }
        return List.copyOf(devices.values());
    }

    private static List<String> words(String line) {
        List<String> words = WORD.matcher(line)
                .results()
                .map(MatchResult::group)
                .takeWhile(word -> !word.startsWith("#"))
                .toList();
        if (words.contains("\"")) {
            throw new IllegalArgumentException("a quotation mark is not closed");
        }
        return words.stream().map(word -> word.replace("\"", "")).toList();
    }

    /** An id that is a path is also the device's file, so {@code ls} will do for a script. */
    private Device device(List<String> words) {
        String id = words.get(0);
        if (!ID.matcher(id).matches()) {
            throw new IllegalArgumentException("it must start with an id of letters, digits and _/.:@-, then a space");
        }
        Set<Path> files = new LinkedHashSet<>();
        Map<String, String> attributes = new HashMap<>();
        for (String word : words.subList(id.startsWith("/") ? 0 : 1, words.size())) {
            Matcher attribute = ATTRIBUTE.matcher(word);
            if (word.startsWith("/") && !word.contains(",") && !word.contains(";")) {
                files.add(Path.of(word));
            } else if (attribute.matches()) {
                String key = attribute.group(1);
                attributes.put(key.equalsIgnoreCase(WITHHELD) ? WITHHELD : key, attribute.group(2));
            } else {
                throw new IllegalArgumentException("'" + shortened(word) + "' is neither one absolute path nor"
                        + " key=value; put spaces between words, and double quotes around a value with spaces");
            }
        }
        Optional<String> withheld = Optional.ofNullable(attributes.remove(WITHHELD));
        if (withheld.filter(cause -> cause.matches("(?i)false|no|0")).isPresent()) {
            throw new IllegalArgumentException("withheld takes the cause; leave it out for a device that is well");
        }
        return new Device(id, type, List.copyOf(files), attributes, withheld);
    }

    private static String shortened(String text) {
        return text.length() <= MOST_QUOTED ? text : text.substring(0, MOST_QUOTED) + "...";
    }
}
