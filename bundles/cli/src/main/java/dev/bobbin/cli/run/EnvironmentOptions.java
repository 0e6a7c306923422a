package dev.bobbin.cli.run;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns {@code NAME=VALUE} into a variable of a launch, where a NodeManager reads markers and shell in each value. */
final class EnvironmentOptions {
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)=(.*)", Pattern.DOTALL);

    private EnvironmentOptions() {}

    /** The last value of a name wins. Throws {@link IllegalArgumentException} for what is no assignment. */
    static Map<String, String> of(List<String> assignments) {
        Map<String, String> variables = new HashMap<>();
        for (String text : assignments) {
            Matcher assignment = ASSIGNMENT.matcher(text);
            if (!assignment.matches()) {
                throw new IllegalArgumentException(
                        "--env takes NAME=VALUE, with a name of letters, digits and _, not '" + text + "'");
            }
            if (text.contains("\uFFFD")) {
                throw new IllegalArgumentException("The value of --env " + assignment.group(1)
                        + " is not text in this locale; choose another, as with LC_ALL=C.UTF-8");
            }
            variables.put(assignment.group(1), asText(assignment.group(2)));
        }
        return variables;
    }

    /** Empty quotes break up markers. A plain value stays as it is, since the node itself reads some. */
    private static String asText(String value) {
        return value.replaceAll("[\\\\$`\"]", "\\\\$0").replaceAll("[{}<]", "$0\"\"");
    }
}
