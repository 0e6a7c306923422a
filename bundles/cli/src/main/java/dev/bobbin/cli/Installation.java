package dev.bobbin.cli;

import dev.bobbin.cli.kit.CommandException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** The distribution's other bundles. They are started, and Declarative Services wires them, when a command first needs one. */
final class Installation {
    private final BundleContext context;
    private boolean isStarted;

    Installation(BundleContext context) {
        this.context = context;
    }

    /** A service that lasts as long as the process. */
    synchronized Object service(Class<?> type) {
        if (!isStarted) {
            Stream.of(context.getBundles())
                    .filter(bundle -> bundle.getState() != Bundle.ACTIVE)
                    .filter(bundle -> bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null)
                    .forEach(Installation::start);
            isStarted = true;
        }
        return find(type)
                .orElseThrow(() -> new CommandException(
                        "This installation is incomplete: no bundle provides " + cause(type.getName()) + "."));
    }

    private <T> Optional<T> find(Class<T> type) {
        return Optional.ofNullable(context.getServiceReference(type)).map(context::getService);
    }

    /** Follows unsatisfied references from a missing service to the one whose absence keeps it away. */
    private String cause(String missing) {
        return find(ServiceComponentRuntime.class).stream()
                .flatMap(runtime -> runtime.getComponentDescriptionDTOs().stream())
                .filter(component -> List.of(component.serviceInterfaces).contains(missing))
                .flatMap(component -> Stream.of(component.references))
                .filter(reference -> reference.cardinality.startsWith("1")
                        && context.getServiceReference(reference.interfaceName) == null)
                .findFirst()
                .map(reference -> cause(reference.interfaceName))
                .orElse(missing);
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
