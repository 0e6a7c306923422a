package dev.bobbin.cli;

import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * Makes commands. One that needs a service of another bundle takes a {@link Supplier} of it in its public constructor, so that
 * nothing is started for a command that only asks a server, or for its help.
 */
record CommandFactory(Function<Class<?>, Object> services) implements CommandLine.IFactory {
    /** Makes commands that are not to be run. */
    static final CommandFactory FOR_PARSING = new CommandFactory(type -> {
        throw new IllegalStateException("Parsing has asked for " + type);
    });

    @Override
    public <T> T create(Class<T> type) throws Exception {
        for (Constructor<?> constructor : type.getConstructors()) {
            if (List.of(constructor.getParameterTypes()).contains(Supplier.class)) {
                return type.cast(constructor.newInstance(Stream.of(constructor.getParameters())
                        .map(this::supplier)
                        .toArray()));
            }
        }
        return CommandLine.defaultFactory().create(type);
    }

    private Supplier<Object> supplier(Parameter parameter) {
        return () -> services.apply(
                (Class<?>) ((ParameterizedType) parameter.getParameterizedType()).getActualTypeArguments()[0]);
    }
}
