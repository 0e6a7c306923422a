package dev.bobbin.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;

/**
 * Offers the launcher two functions of the arguments: the exit status, and a daemon's state directory. It is no component, so
 * that a command that only asks a server does not wait for Declarative Services.
 */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        ToIntBiFunction<String[], Function<Class<?>, Object>> main = (arguments, services) ->
                Bobbin.commandLine(new CommandFactory(services), arguments).execute(arguments);
        context.registerService(ToIntBiFunction.class.getName(), main, null);
        Function<String[], Optional<Path>> state = Bobbin::stateDirectory;
        context.registerService(Function.class.getName(), state, null);
    }

    @Override
    public void stop(BundleContext context) {}
}
