package dev.bobbin.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;

/** The distribution's bundles in a framework. Only the command line's is started, until a command needs a service of the others. */
final class Installation {
    private static final String COMMAND_LINE = "dev.bobbin.cli";
    private static final String SERVICES = "osgi.service";

    private final BundleContext context;
    private final Bundle commandLine;
    private boolean isStarted;

    /** Installs the bundles where they lie. */
    Installation(BundleContext context, Path directory) throws IOException, BundleException {
        this.context = context;
        try (Stream<Path> files = Files.list(directory)) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                context.installBundle("reference:" + jar.toFile().toURI());
            }
        }
        commandLine = Stream.of(context.getBundles())
                .filter(bundle -> COMMAND_LINE.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElseThrow(() -> new IOException(
                        "This installation is incomplete: " + directory + " lacks the bundle " + COMMAND_LINE + "."));
        System.setProperty("bobbin.version", commandLine.getVersion().toString());
        commandLine.start();
    }

    /** One of the functions that the command line offers. They have their type arguments by agreement. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T entryPoint(Class<?> type) {
        return (T) find(type).orElseThrow();
    }

    /**
     * A service that lasts as long as the process. The first call starts all bundles, and Declarative Services wires them.
     *
     * @throws UncheckedIOException with a message for the user
     */
    synchronized Object service(Class<?> type) {
        if (!isStarted) {
            Stream.of(context.getBundles())
                    .filter(bundle -> bundle.getState() != Bundle.ACTIVE)
                    .filter(bundle -> bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null)
                    .forEach(Installation::start);
            isStarted = true;
        }
        return find(type).orElseThrow(() -> {
            String missing = unprovidedServices();
            return fault("incomplete: no bundle provides " + (missing.isEmpty() ? type.getName() : missing) + ".");
        });
    }

    private Optional<Object> find(Class<?> type) {
        return Optional.ofNullable(context.getServiceReference(type.getName())).map(context::getService);
    }

    /** Those that components cannot do without, going by the bundles' manifests. */
    private String unprovidedServices() {
        List<BundleRevision> bundles = Stream.of(context.getBundles())
                .map(bundle -> bundle.adapt(BundleRevision.class))
                .toList();
        List<BundleCapability> provided = bundles.stream()
                .flatMap(bundle -> bundle.getDeclaredCapabilities(SERVICES).stream())
                .toList();
        return bundles.stream()
                .flatMap(bundle -> bundle.getDeclaredRequirements(SERVICES).stream())
                .filter(need -> !need.getDirectives().containsValue(Constants.RESOLUTION_OPTIONAL))
                .filter(need -> provided.stream().noneMatch(need::matches))
                .map(need -> String.valueOf(need.getDirectives().get(Constants.FILTER_DIRECTIVE))
                        .replaceAll("\\(objectClass=|\\)", ""))
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private static void start(Bundle bundle) {
        try {
            bundle.start();
        } catch (BundleException e) {
            throw fault("damaged: " + bundle.getLocation() + " does not start: " + e.getMessage());
        }
    }

    private static UncheckedIOException fault(String cause) {
        return new UncheckedIOException(new IOException("This installation is " + cause));
    }
}
