package dev.bobbin.runtime;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;

/** The command line's main class, in whichever class loader. It shares only the JDK with the launcher, so the type arguments are by agreement. */
@SuppressWarnings("unchecked")
record EntryPoint(Object main) {
    static final String BUNDLE = "dev.bobbin.cli";

    static EntryPoint in(ClassLoader loader, Path home) throws IOException {
        System.setProperty(
                "bobbin.version", String.valueOf(EntryPoint.class.getPackage().getImplementationVersion()));
        try {
            return new EntryPoint(
                    loader.loadClass(BUNDLE + ".Main").getConstructor().newInstance());
        } catch (ClassNotFoundException e) {
            throw missing(home);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static EntryPoint onClassPath(Path home) throws IOException {
        return in(EntryPoint.class.getClassLoader(), home);
    }

    static IOException missing(Path home) {
        return new IOException(
                "This installation is incomplete: " + home.resolve("bundles") + " lacks the bundle " + BUNDLE + ".");
    }

    /** Where a daemon keeps its state. The framework's cache is to be there, so this takes the bundles as plain jars. */
    static Optional<Path> stateDirectory(Path home, String[] arguments) throws IOException {
        List<URL> jars = new ArrayList<>();
        for (Path jar : Installation.jars(home)) {
            jars.add(jar.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), EntryPoint.class.getClassLoader())) {
            return ((Function<String[], Optional<Path>>) in(loader, home).main).apply(arguments);
        } catch (NoClassDefFoundError e) {
            // The framework will name what is missing.
            return Optional.empty();
        }
    }

    /** Returns the exit status. */
    int run(String[] arguments, Function<Class<?>, Object> services) {
        return ((ToIntBiFunction<String[], Function<Class<?>, Object>>) main).applyAsInt(arguments, services);
    }
}
