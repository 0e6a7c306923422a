package dev.bobbin.web.inspect;

import dev.bobbin.api.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

    /** A password in a URL, or its digest in one of ZooKeeper's access lists. */
    private static final Pattern AFTER_USER =
            Pattern.compile("(://[^/\\s:@]*+:)[^/\\s@]++(?=@)|(digest:[^\\s:,]*+:)[^\\s:,]++");

    private final List<Pattern> names = new ArrayList<>(List.of(USUAL));

    /** Throws {@link ConfigurationException} for a malformed pattern. */
    Secrets(Settings settings) {
        String key = "hadoop.security.sensitive-config-keys";
        settings.parse(
                        key,
                        unused -> settings.list(key).stream()
                                .map(Pattern::compile)
                                .toList())
                .ifPresent(names::addAll);
    }

    private boolean isSecret(String name) {
        return names.stream().anyMatch(pattern -> pattern.matcher(name).find());
    }

    String mask(String name, String value) {
        return isSecret(name) ? MASK : maskWithin(value);
    }

    /** Goes by form alone. To mask a known secret wherever it occurs would give away one that is a common word. */
    String maskWithin(String text) {
        return maskAssignments(AFTER_USER.matcher(text).replaceAll("$1$2" + MASK));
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
