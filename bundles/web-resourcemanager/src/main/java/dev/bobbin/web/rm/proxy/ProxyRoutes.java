package dev.bobbin.web.rm.proxy;

import dev.bobbin.daemon.StartCheck;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.io.IOException;
import org.osgi.service.component.annotations.Component;

/** Opens the proxy's ports, and adds the routes that lead to them. */
@Component(service = RouteProvider.class)
public final class ProxyRoutes implements ManagerRoutes {
    /** Reads the settings of the proxy's ports. */
    public static void check(StartCheck check) {
        check.read(() -> ApplicationProxy.sharedPort(check.settings()));
        check.read(() -> PagePorts.candidates(check.settings()));
        check.read(() -> ProxyAddress.port(check.configuration()));
    }

    @Override
    public void addRoutes(ManagerContext context, RouteTable table) throws IOException {
        ApplicationProxy proxy = new ApplicationProxy(context);
        table.onClose(proxy::close);
        proxy.start();
        table.add(proxy.mainRoutes());
    }
}
