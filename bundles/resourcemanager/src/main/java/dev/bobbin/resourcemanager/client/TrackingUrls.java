package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Links;
import java.util.Optional;

/** Where reports send those who follow an application. */
public final class TrackingUrls {
    private TrackingUrls() {}

    /** The address that its master gave, if any; or the cluster's page, once nothing answers there. */
    public static Optional<String> original(ApplicationReport application, Links links) {
        if (application.state() == ApplicationReport.State.KILLED
                || application.state() == ApplicationReport.State.FAILED) {
            return Optional.of(links.page(application.id()));
        }
        return application
                .attempt()
                .map(attempt -> attempt.address().trackingUrl().strip())
                .filter(url -> !url.isEmpty());
    }

    /** By way of the proxy, unless the master is unmanaged. */
    public static Optional<String> shown(ApplicationReport application, Links links) {
        return application.isUnmanaged() ? original(application, links) : Optional.of(links.tracking(application.id()));
    }
}
