package dev.bobbin.cli;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.Services;
import java.util.Arrays;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;

/** Starts the rest of the framework when a command first needs a service. */
final class FrameworkServices implements Services {
    private final BundleContext context;
    private boolean isStarted;

    FrameworkServices(BundleContext context) {
        this.context = context;
    }

    @Override
    public synchronized <T> T get(Class<T> type) {
        if (!isStarted) {
            Arrays.stream(context.getBundles())
                    .filter(bundle -> bundle.getState() != Bundle.ACTIVE)
                    .filter(bundle -> bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null)
                    .forEach(FrameworkServices::start);
            isStarted = true;
        }
        return Optional.ofNullable(context.getServiceReference(type))
                .map(context::getService)
                .orElseThrow(() -> new CommandException(
                        "This installation is incomplete: no bundle provides " + type.getName() + "."));
    }

    private static void start(Bundle bundle) {
        try {
            bundle.start();
        } catch (BundleException e) {
            throw new CommandException(
                    "This installation is damaged: " + bundle.getLocation() + " does not start: " + e.getMessage());
        }
    }
}
