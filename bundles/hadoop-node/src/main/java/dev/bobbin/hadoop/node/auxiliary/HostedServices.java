package dev.bobbin.hadoop.node.auxiliary;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.node.port.AuxiliaryServices;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Directories;
import dev.bobbin.node.port.Launch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.ApplicationTerminationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;
import org.apache.hadoop.yarn.server.api.ContainerInitializationContext;
import org.apache.hadoop.yarn.server.api.ContainerTerminationContext;
import org.apache.hadoop.yarn.server.api.ContainerType;

/** The auxiliary services of one node. */
public final class HostedServices implements AuxiliaryServices {
    // It becomes part of an environment variable's name.
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

    /** Ambari lists it by default. It needs the insides of Hadoop's NodeManager. */
    private static final String TIMELINE_COLLECTOR =
            "org.apache.hadoop.yarn.server.timelineservice.collector.PerNodeTimelineCollectorsAuxService";

    private final List<HostedService> services = new ArrayList<>();

    private HostedServices() {}

    /** Starts all the configured services, or none. */
    public static HostedServices start(Configuration configuration, Directories local, Optional<Path> recovery)
            throws IOException {
        // Netty looks for extensions, such as ours for the bind address, only when this is set.
        System.getProperties().putIfAbsent("io.netty.bootstrap.extensions", "serviceload");
        // Otherwise a second node in this process could not register its services' metrics under the same names.
        HadoopContext.run(() -> DefaultMetricsSystem.setMiniClusterMode(true));
        HostedServices hosted = new HostedServices();
        try {
            for (String name : names(configuration)) {
                hosted.services.add(new HostedService(name, configuration, local, recovery));
            }
            return hosted;
        } catch (IOException | RuntimeException e) {
            hosted.close();
            throw e;
        }
    }

    /** Loads each service's class, and runs none of its code. */
    public static void check(StartCheck check) {
        Configuration configuration = check.configuration();
        check.read(() -> check.settings().integer("mapreduce.shuffle.port", 0));
        for (String name : names(configuration)) {
            check.read(() -> ServiceCode.load(name, configuration, HadoopSettings.of(configuration))
                    .loader()
                    .close());
        }
    }

    private static Set<String> names(Configuration configuration) {
        Settings settings = configuration.settings();
        Set<String> names = new LinkedHashSet<>(settings.list(YarnConfiguration.NM_AUX_SERVICES));
        for (String name : names) {
            if (!NAME.matcher(name).matches()) {
                throw new ConfigurationException(settings.find(YarnConfiguration.NM_AUX_SERVICES)
                        .orElseThrow()
                        .fault("'" + name
                                + "' is not a service's name; use letters, digits and _, as in mapreduce_shuffle"));
            }
        }
        for (String name : List.copyOf(names)) {
            if (settings.text(YarnConfiguration.NM_AUX_SERVICES + "." + name + ".class")
                    .equals(Optional.of(TIMELINE_COLLECTOR))) {
                names.remove(name);
                configuration.warn(
                        "The auxiliary service " + name + " is left out, since there is no timeline service v2");
            }
        }
        return names;
    }

    @Override
    public Map<String, Bytes> metadata() {
        return services.stream().collect(Collectors.toMap(HostedService::name, HostedService::metadata));
    }

    @Override
    public void containerStarting(Launch launch) {
        String user = launch.user();
        for (HostedService hosted : services) {
            hosted.invoke(
                    "the start of " + launch.id(),
                    service -> service.initializeContainer(new ContainerInitializationContext(
                            user, Ids.record(launch.id()), size(launch), type(launch))));
            Bytes data = launch.serviceData().get(hosted.name());
            if (data != null) {
                hosted.invoke(
                        "the start of " + launch.id().application(),
                        service -> service.initializeApplication(new ApplicationInitializationContext(
                                user, Ids.record(launch.id().application()), ByteBuffer.wrap(data.toArray()))));
            }
        }
    }

    @Override
    public void containerFinished(Launch launch) {
        invokeAll(
                "the end of " + launch.id(),
                service -> service.stopContainer(new ContainerTerminationContext(
                        launch.user(), Ids.record(launch.id()), size(launch), type(launch))));
    }

    private static Resource size(Launch launch) {
        return Resource.newInstance(launch.size().memory(), (int) launch.size().vcores());
    }

    private static ContainerType type(Launch launch) {
        return launch.master() ? ContainerType.APPLICATION_MASTER : ContainerType.TASK;
    }

    @Override
    public void applicationFinished(ApplicationId application) {
        invokeAll(
                "the end of " + application,
                service -> service.stopApplication(new ApplicationTerminationContext(Ids.record(application))));
    }

    /** The class loaders stay open: a service's threads may take a while to wind down. */
    @Override
    public void close() {
        invokeAll("stopping", AuxiliaryService::stop);
    }

    private void invokeAll(String event, Consumer<AuxiliaryService> call) {
        services.forEach(service -> service.invoke(event, call));
    }
}
