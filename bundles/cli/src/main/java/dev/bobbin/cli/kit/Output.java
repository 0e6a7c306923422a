package dev.bobbin.cli.kit;

import dev.bobbin.client.PrettyJson;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The option {@code --json}, and the printing of a report in either form. Mix it into a command. */
public final class Output {
    /** Names come from other users, and must not steer the reader's terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON.")
    private boolean isJson;

    /**
     * Prints a report.
     *
     * @param report records of the REST interface, for {@code --json}
     * @param text the same for people, without a final line break
     */
    public void print(Object report, Supplier<String> text) throws IOException {
        Objects.requireNonNull(command).commandLine().getOut().println(isJson ? PrettyJson.pretty(report) : text.get());
    }

    public <T> void print(List<T> rows, Table<T> table) throws IOException {
        print(rows, () -> table.format(rows));
    }

    public boolean isJson() {
        return isJson;
    }

    /** Text from elsewhere, made safe to print. */
    public static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(" ").strip();
    }

    /** Like {@link #warn}, for news that is no warning. */
    public void note(String message) {
        Objects.requireNonNull(command).commandLine().getErr().println(message);
    }

    /** Writes to standard error, where it does not disturb JSON. */
    public void warn(String message) {
        note("warning: " + message);
    }
}
