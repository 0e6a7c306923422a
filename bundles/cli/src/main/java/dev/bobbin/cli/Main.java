package dev.bobbin.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;

/** What the launcher calls, with or without a framework. It knows this class by name, and as two functions of the arguments. */
public final class Main
        implements ToIntBiFunction<String[], Function<Class<?>, Object>>, Function<String[], Optional<Path>> {
    /** Runs a command, and returns its exit status. */
    @Override
    public int applyAsInt(String[] arguments, Function<Class<?>, Object> services) {
        return Bobbin.commandLine(new CommandFactory(services), arguments).execute(arguments);
    }

    /** The state directory, if the arguments start a daemon. */
    @Override
    public Optional<Path> apply(String[] arguments) {
        return Bobbin.stateDirectory(arguments);
    }
}
