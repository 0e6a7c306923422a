package dev.bobbin.web.rm.proxy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the paths at which a mere GET changes an application: Spark's kill links, and Flink's cancel and stop. */
final class ChangingPaths {
    private static final Set<String> SEGMENTS = Set.of("kill", "yarn-cancel", "yarn-stop");
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
    private static final Pattern SEPARATOR = Pattern.compile("[^\\w.-]+");

    private ChangingPaths() {}

    /** Masters' servers differ in how they read a path, so any reading that has such a segment counts, even one that decodes twice. */
    static boolean include(String rawPath) {
        String decoded = decode(decode(rawPath));
        return Arrays.stream(SEPARATOR.split(decoded.toLowerCase(Locale.ROOT))).anyMatch(SEGMENTS::contains);
    }

    private static String decode(String path) {
        return ESCAPE.matcher(path)
                .replaceAll(escape ->
                        Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    }
}
