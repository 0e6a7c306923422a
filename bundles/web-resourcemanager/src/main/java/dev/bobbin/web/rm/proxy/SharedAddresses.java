package dev.bobbin.web.rm.proxy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds running applications of different users whose tracking URLs lead to one server. A master may register any URL. Thread-safe. */
final class SharedAddresses {
    private final CachedAnswer<Map<Integer, List<Registered>>> byPort;

    private record Registered(ApplicationId id, String owner, URI page) {}

    SharedAddresses(ApplicationReports reports) {
        byPort = new CachedAnswer<>(() -> reports.all()
                .filter(application -> !application.state().isFinal())
                .flatMap(application -> MasterPages.homeOf(application).stream()
                        .map(page -> new Registered(application.id(), application.user(), page)))
                .collect(Collectors.groupingBy(registered -> portOf(registered.page()))));
    }

    /** Other users' applications that are at the server of this one's page. */
    Stream<ApplicationId> sharing(ApplicationReport application, URI page) {
        return byPort.get().getOrDefault(portOf(page), List.of()).stream()
                .filter(other -> !other.owner().equals(application.user())
                        && !Collections.disjoint(addressesOf(other.page()), addressesOf(page)))
                .map(Registered::id);
    }

    private static int portOf(URI page) {
        return page.getPort() >= 0 ? page.getPort() : page.getScheme().equals("https") ? 443 : 80;
    }

    private static List<InetAddress> addressesOf(URI page) {
        try {
            return Arrays.stream(InetAddress.getAllByName(page.getHost()))
                    .map(address -> address.isLoopbackAddress() || address.isAnyLocalAddress()
                            ? InetAddress.getLoopbackAddress()
                            : address)
                    .toList();
        } catch (UnknownHostException e) {
            return List.of();
        }
    }
}
