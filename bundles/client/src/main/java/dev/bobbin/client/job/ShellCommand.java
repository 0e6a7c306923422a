package dev.bobbin.client.job;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns arguments into a container's launch command. A NodeManager replaces markers such as {@code <LOG_DIR>} in that
 * command, puts it between double quotes in a script, and has the result parsed again by {@code bash -c}.
 */
public final class ShellCommand {
    /** Linux allows 128 KiB for one argument, and the whole script is one argument of bash. */
    private static final int MAX_BYTES = 128 * 1024 - 1;

    /** Printable ASCII that is kept out of the script: what a quoted word gives meaning to, and parts of every marker. */
    private static final String UNSAFE = "\\'{}<";

    /**
     * The command writes to pipes, because opening /dev/stderr would truncate a file. Its exit code comes back through
     * descriptor 4, which closes when the last output has been copied; a process left in the background may delay that for
     * two seconds.
     */
    private static final String SCRIPT = "logs=${LOG_DIRS%%%%,*}; exec 5< <(exec 4>&1; "
            + "{ { (exec -- %s) </dev/null 2>&1 >&3 3>&- 4>&-; echo $? >&4; } | cat >\"$logs/stderr\"; } 3>&1 | cat >\"$logs/stdout\""
            + "); read -u 5 code; read -u 5 -t 2; exit ${code:-1}";

    private static final char UNDECODABLE = '\uFFFD';

    private final String text;

    /**
     * Takes each argument as its bytes.
     *
     * @throws IllegalArgumentException if they are too long
     */
    ShellCommand(List<byte[]> arguments) {
        String script =
                SCRIPT.formatted(arguments.stream().map(ShellCommand::word).collect(Collectors.joining(" ")));
        if (script.length() > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "The command takes " + script.length() + " bytes once it is quoted, and may take " + MAX_BYTES
                            + ". Put it in a script, and send that with --file");
        }
        text = script.replaceAll("[\\\\$`\"]", "\\\\$0");
    }

    public static ShellCommand of(String... arguments) {
        return new ShellCommand(Stream.of(arguments)
                .map(argument -> argument.getBytes(StandardCharsets.UTF_8))
                .toList());
    }

    /**
     * Turns this process's arguments back into the bytes that were typed.
     *
     * @throws IllegalArgumentException if Java has replaced a byte that is not text in the locale
     */
    public static ShellCommand asTyped(List<String> arguments) {
        if (arguments.stream().anyMatch(argument -> argument.indexOf(UNDECODABLE) >= 0)) {
            throw new IllegalArgumentException(
                    "The command is not text in this locale; choose another, as with LC_ALL=C.UTF-8, or put it in a script and send that with --file");
        }
        Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding"));
        return new ShellCommand(
                arguments.stream().map(argument -> argument.getBytes(locale)).toList());
    }

    private static String word(byte[] argument) {
        StringBuilder word = new StringBuilder("$'");
        for (byte each : argument) {
            if (each >= ' ' && each <= '~' && UNSAFE.indexOf(each) < 0) {
                word.append((char) each);
            } else {
                word.append("\\x").append(HexFormat.of().toHexDigits(each));
            }
        }
        return word.append('\'').toString();
    }

    /** What to send to a NodeManager. */
    String text() {
        return text;
    }
}
