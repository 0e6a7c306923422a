package dev.bobbin.timeline;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.ApplicationPublishers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Publishes where Hadoop's ResourceManager would, if that is to a server of version 1 or 1.5. */
@Component
public final class TimelinePublishers implements ApplicationPublishers {
    private static final long BACKLOG_BYTES = 32 << 20;

    @Override
    public Optional<Publisher> open(Configuration configuration, Identities identities) {
        if (!isWanted(configuration)) {
            return Optional.empty();
        }
        boolean hasAllContainers = configuration
                .settings()
                .flag("yarn.timeline-service.generic-application-history.save-non-am-container-meta-info", true);
        return Optional.of(new TimelinePublisher(
                new Entities(Links.of(configuration)),
                new Outbox(TimelineServer.of(configuration, identities), BACKLOG_BYTES, Duration.ofSeconds(1)),
                hasAllContainers));
    }

    @Override
    public void check(Configuration configuration) {
        if (isWanted(configuration)) {
            TimelineServer.address(configuration);
        }
    }

    private static boolean isWanted(Configuration configuration) {
        Settings settings = configuration.settings();
        boolean publishes = settings.flag("yarn.system-metrics-publisher.enabled", false)
                || settings.flag("yarn.resourcemanager.system-metrics-publisher.enabled", false);
        if (!publishes || !settings.flag("yarn.timeline-service.enabled", false)) {
            return false;
        }
        List<String> versions = settings.list("yarn.timeline-service.versions");
        if (versions.isEmpty()) {
            versions = List.of(settings.text("yarn.timeline-service.version").orElse("1.0"));
        }
        if (versions.stream().anyMatch(version -> !isFirst(version))) {
            configuration.warn("Version 2 of the timeline service is not supported: the daemons publish nothing to it");
        }
        return versions.stream().anyMatch(TimelinePublishers::isFirst);
    }

    private static boolean isFirst(String version) {
        return version.matches("1(\\.\\d*)?[fF]?");
    }
}
