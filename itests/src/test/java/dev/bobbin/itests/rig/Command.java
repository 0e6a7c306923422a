package dev.bobbin.itests.rig;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A program to start. It gets a folder of its own, which holds its command line and its output. */
public final class Command {
    /** Each program has a home of its own, and all share the archives of classes. */
    static final Path CACHE = Workspace.MODULE.resolve("target/cache");

    private final String name;
    private final ProcessBuilder builder = new ProcessBuilder();

    /** @param name labels its folder */
    public Command(String name, Object program) {
        this.name = name;
        builder.command().add(program.toString());
        // The developer's own clusters and settings stay out of the tests.
        builder.environment().keySet().removeIf(key -> key.matches("(BOBBIN|HADOOP|YARN|SPARK|TEZ|XDG)_.*"));
        env("XDG_CACHE_HOME", CACHE);
    }

    /** Where a program is on the PATH. The test is skipped if it is not. */
    public static Path require(String program) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), program + " is not on the PATH");
        return found.orElseThrow();
    }

    public Command args(Object... args) {
        return args(List.of(args));
    }

    public Command args(List<?> args) {
        args.forEach(arg -> builder.command().add(arg.toString()));
        return this;
    }

    Command withProgram(Path program) {
        builder.command().set(0, program.toString());
        return this;
    }

    public Command env(String variable, Object value) {
        builder.environment().put(variable, value.toString());
        return this;
    }

    /** Takes back the options that make a JVM start quickly and run slowly. */
    public Command withUsualJvm() {
        builder.command().removeAll(Stock.QUICK_STOCK_JVM);
        builder.environment().remove("BOBBIN_OPTS");
        return this;
    }

    /** Gives a daemon of either make these options in the place of the tests' own. */
    Command withJvm(List<String> options) {
        withUsualJvm();
        builder.command().removeIf(word -> word.startsWith("-Xmx"));
        boolean isOurs = builder.command().get(0).endsWith("bin/bobbin");
        return env(isOurs ? "BOBBIN_OPTS" : "JDK_JAVA_OPTIONS", String.join(" ", options));
    }

    /** Has another program run it, given its words as the last arguments. */
    public Command under(Object... wrapper) {
        builder.command().addAll(0, Stream.of(wrapper).map(Object::toString).toList());
        return this;
    }

    public Program start() {
        Path folder = Workspace.folder(name);
        Disk.write(folder.resolve("command"), String.join("\n", builder.command()) + "\n");
        builder.environment().put("HOME", folder.toString());
        builder.directory(folder.toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile());
        try {
            return new Program(this, builder.start(), folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs it to its end, and requires an exit status. */
    public Program exits(int status) {
        return start().exits(status);
    }

    public Program succeeds() {
        return exits(0);
    }
}
