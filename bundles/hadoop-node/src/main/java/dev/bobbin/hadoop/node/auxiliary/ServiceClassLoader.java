package dev.bobbin.hadoop.node.auxiliary;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.hadoop.site.OperatorsClassLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * Sees the JDK, a service's own jars, and this bundle with its Hadoop. The service's jars come before the bundle, apart from
 * the "system classes" that the two must share.
 */
public final class ServiceClassLoader extends OperatorsClassLoader {
    // Its classes are stored in the bundle but extend the service's Netty, so this loader has to define them.
    private static final String NETTY_ADAPTER = ServiceClassLoader.class.getPackageName() + ".netty";

    static {
        registerAsParallelCapable();
    }

    private final List<String> systemClasses;
    private final InetAddress bindAddress;
    private final AccountFilter accounts;

    ServiceClassLoader(String service, List<URL> classPath, List<String> systemClasses, Configuration configuration)
            throws IOException {
        super(service, classPath, NETTY_ADAPTER);
        this.systemClasses = systemClasses;
        bindAddress =
                InetAddress.getByName(configuration.bindAddress(Endpoint.NODE).getHostString());
        accounts = AccountFilter.of(configuration, Endpoint.NODE);
    }

    /** Where the service's NodeManager listens. */
    public InetAddress bindAddress() {
        return bindAddress;
    }

    /** Whom the service's NodeManager serves. */
    public AccountFilter accounts() {
        return accounts;
    }

    @Override
    protected Class<?> findOther(String name) throws ClassNotFoundException {
        boolean shared = ApplicationClassLoader.isSystemClass(name, systemClasses);
        try {
            return shared ? BUNDLE.loadClass(name) : findInJars(name);
        } catch (ClassNotFoundException e) {
            return shared ? findInJars(name) : BUNDLE.loadClass(name);
        }
    }

    @Override
    public @Nullable URL findResource(String name) {
        URL own = super.findResource(name);
        return own != null ? own : BUNDLE.getResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        List<URL> found = Collections.list(super.findResources(name));
        found.addAll(Collections.list(BUNDLE.getResources(name)));
        return Collections.enumeration(found);
    }
}
