package dev.bobbin.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;

/**
 * Offers the launcher two functions of the arguments: the exit status, and a daemon's state directory. This is the only bundle that the launcher starts, and it
 * is no component, so that a command that only asks a server does not wait for Declarative Services.
 */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        CommandFactory commands = new CommandFactory(new Installation(context)::service);
        ToIntFunction<String[]> main =
                arguments -> Bobbin.commandLine(commands, arguments).execute(arguments);
        context.registerService(ToIntFunction.class.getName(), main, null);
        Function<String[], Optional<Path>> state = arguments -> Bobbin.stateDirectory(commands, arguments);
        context.registerService(Function.class.getName(), state, null);
    }

    @Override
    public void stop(BundleContext context) {}
}
