package dev.bobbin.host.framework;

import dev.bobbin.daemon.Components;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.host.TrustedSigners;
import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers the plugin host as a service. It has no reference to any plugin, so no change among them restarts it. */
@Component
public final class FrameworkPluginHosts implements PluginHosts {
    private static final Logger LOG = LoggerFactory.getLogger(FrameworkPluginHosts.class);

    private final BundleContext context;
    private final ServiceComponentRuntime components;

    @Activate
    public FrameworkPluginHosts(BundleContext context, @Reference ServiceComponentRuntime components) {
        this.context = context;
        this.components = components;
    }

    @Override
    public PluginHost open(Path stateDirectory, TrustedSigners signers, Flushable share, Consumer<String> warnings)
            throws IOException {
        return Components.assemble(parts -> {
            FrameworkPluginHost host = parts.add(newHost(stateDirectory, signers, share, ProcessWatch.machine()));
            host.watchProcess();
            host.restore(warnings);
            return host;
        });
    }

    @Override
    public PluginHost openScratch(Path directory) throws IOException {
        return newHost(directory, TrustedSigners.ANYONE, () -> {}, new CrashRecord.Machine("", "", ""));
    }

    private FrameworkPluginHost newHost(
            Path directory, TrustedSigners signers, Flushable share, CrashRecord.Machine machine) throws IOException {
        JarStore jars = new JarStore(directory);
        CrashRecord crashes = new CrashRecord(directory, share, machine, System.currentTimeMillis());
        return new FrameworkPluginHost(
                context,
                jars,
                signers,
                new PluginSupervisor(crashes, System::currentTimeMillis),
                this::componentFaults,
                PluginHost.TIMEOUT);
    }

    @Override
    public PluginCatalog builtIn() {
        PluginTracker tracker = new PluginTracker(context, Map.of());
        tracker.open();
        try {
            List<AvailablePlugin> offers =
                    tracker.offers().stream().filter(AvailablePlugin::isBuiltIn).toList();
            return () -> offers;
        } finally {
            tracker.close();
        }
    }

    /** Why a bundle's components are not running. */
    private List<String> componentFaults(Bundle bundle) {
        List<String> faults = new ArrayList<>();
        for (var description : components.getComponentDescriptionDTOs(bundle)) {
            try {
                bundle.loadClass(description.implementationClass);
            } catch (ClassNotFoundException | LinkageError e) {
                faults.add(description.name + " does not load (" + e + "); check the bundle's Import-Package");
            }
            for (var component : components.getComponentConfigurationDTOs(description)) {
                if (component.failure != null) {
                    LOG.warn("The component {} failed: {}", description.name, component.failure);
                    faults.add(description.name + " failed: " + rootCause(component.failure));
                }
                for (var reference : component.unsatisfiedReferences) {
                    faults.add(description.name + " finds no service for its reference " + reference.name);
                }
            }
        }
        return faults;
    }

    private static String rootCause(String stackTrace) {
        String marker = "Caused by: ";
        int start = stackTrace.lastIndexOf(marker);
        return stackTrace
                .substring(start < 0 ? 0 : start + marker.length())
                .lines()
                .findFirst()
                .orElse("");
    }
}
