package dev.bobbin.web.inspect;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the secrets among a daemon's settings out of what it shows. */
final class Secrets {
    static final String MASK = "******";

    private static final Pattern USUAL = Pattern.compile(
            "secret|passw(or)?d|passphrase|(?<![a-z])(pass|pwd|credential|token|key|username)$|(api|access|private|account)[._-]?key"
                    + "|\\.sas\\.|(zk|zookeeper)[.-]auth$|oauth.*token|jaas\\.config|sensitive-config-keys",
            Pattern.CASE_INSENSITIVE);

    /** As in lists of variables, in options for a JVM and in URLs' queries. */
    private static final Pattern ASSIGNED = Pattern.compile("(?<![\\w.-])(?:-D)?([\\w.-]++)=");

    private static final Pattern VALUE = Pattern.compile("\"[^\"]*+\"|'[^']*+'|\\S++");

    private static final Pattern IN_URL = Pattern.compile("(://[^/\\s:@]*+:)[^/\\s@]++@");

    /** A shorter one would be found in many values that have nothing to do with it. */
    private static final int SHORTEST_SOUGHT = 6;

    private final List<Pattern> names = new ArrayList<>(List.of(USUAL));
    private final List<String> values;

    /** Throws {@link ConfigurationException} for a malformed pattern. */
    Secrets(Settings settings) {
        String key = "hadoop.security.sensitive-config-keys";
        settings.parse(
                        key,
                        unused -> settings.list(key).stream()
                                .map(Pattern::compile)
                                .toList())
                .ifPresent(names::addAll);
        Stream<String> ofJvm = System.getProperties().stringPropertyNames().stream()
                .filter(this::isSecret)
                .map(name -> System.getProperty(name, ""));
        values = Stream.concat(
                        settings.all().stream()
                                .filter(setting -> isSecret(setting.key()))
                                .map(Setting::value),
                        ofJvm)
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST_SOUGHT)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    private boolean isSecret(String name) {
        return names.stream().anyMatch(pattern -> pattern.matcher(name).find());
    }

    String mask(String name, String value) {
        return isSecret(name) ? MASK : maskWithin(value);
    }

    /** A variable may have put a secret into any value. */
    String maskWithin(String text) {
        String masked = text;
        for (String value : values) {
            masked = masked.replace(value, MASK);
        }
        return maskAssignments(IN_URL.matcher(masked).replaceAll("$1" + MASK + "@"));
    }

    private String maskAssignments(String text) {
        StringBuilder masked = new StringBuilder();
        Matcher name = ASSIGNED.matcher(text);
        Matcher value = VALUE.matcher(text);
        int done = 0;
        while (name.find(done)) {
            masked.append(text, done, name.end());
            done = name.end();
            if (isSecret(name.group(1)) && value.region(done, text.length()).lookingAt()) {
                masked.append(MASK);
                done = value.end();
            }
        }
        return masked.append(text, done, text.length()).toString();
    }
}
