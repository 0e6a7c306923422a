package dev.bobbin.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Dictionary;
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
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** The distribution's bundles in a framework. None is started until a command needs a service. */
final class Installation {
    private static final String SERVICES = "osgi.service";

    private final BundleContext context;
    private final Path home;
    private boolean isStarted;

    /** Installs the bundles where they lie. */
    Installation(BundleContext context, Path home) throws IOException, BundleException {
        this.context = context;
        this.home = home;
        for (Path jar : jars(home)) {
            context.installBundle("reference:" + jar.toFile().toURI());
        }
    }

    static List<Path> jars(Path home) throws IOException {
        try (Stream<Path> files = Files.list(home.resolve("bundles"))) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    EntryPoint entryPoint() throws IOException, BundleException {
        Bundle commandLine = Stream.of(context.getBundles())
                .filter(bundle -> EntryPoint.BUNDLE.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElseThrow(() -> EntryPoint.missing(home));
        commandLine.start();
        return EntryPoint.in(commandLine.adapt(BundleWiring.class).getClassLoader(), home);
    }

    /**
     * A service that lasts as long as the process. The first call starts the bundles, and Declarative Services wires them.
     *
     * @throws UncheckedIOException with a message for the user
     */
    synchronized Object service(Class<?> type) {
        if (!isStarted) {
            List<Bundle> withWork = Stream.of(context.getBundles())
                    .filter(Installation::hasWork)
                    .toList();
            // Together, since each run of the resolver goes through all that is resolved already.
            context.getBundle().adapt(FrameworkWiring.class).resolveBundles(withWork);
            withWork.forEach(Installation::start);
            isStarted = true;
        }
        return find(type).orElseThrow(() -> {
            String missing = unprovidedServices();
            return fault("incomplete: no bundle provides " + (missing.isEmpty() ? type.getName() : missing) + ".");
        });
    }

    /** A library needs no start. */
    private static boolean hasWork(Bundle bundle) {
        Dictionary<String, String> headers = bundle.getHeaders("");
        return headers.get(Constants.FRAGMENT_HOST) == null
                && (headers.get("Service-Component") != null || headers.get(Constants.BUNDLE_ACTIVATOR) != null);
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
