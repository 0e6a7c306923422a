package dev.bobbin.web;

import java.io.IOException;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Collects the {@link RouteProvider} services. Thread-safe. */
@Component(service = RouteRegistry.class)
public final class RouteRegistry {
    /** By name, so that every start gives the same table. */
    private final Set<RouteProvider<?>> providers = new ConcurrentSkipListSet<>(
            Comparator.comparing(provider -> provider.getClass().getName()));

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    public void addProvider(RouteProvider<?> provider) {
        providers.add(provider);
    }

    public void removeProvider(RouteProvider<?> provider) {
        providers.remove(provider);
    }

    /** The routes of all providers for that type of context. If one fails, nothing is left open. */
    RouteTable tableFor(Object context) throws IOException {
        RouteTable table = new RouteTable();
        try {
            for (RouteProvider<?> provider : providers) {
                addRoutes(provider, context, table);
            }
            return table;
        } catch (IOException | RuntimeException e) {
            table.close();
            throw e;
        }
    }

    private static <C> void addRoutes(RouteProvider<C> provider, Object context, RouteTable table) throws IOException {
        if (provider.contextType().isInstance(context)) {
            provider.addRoutes(provider.contextType().cast(context), table);
        }
    }
}
