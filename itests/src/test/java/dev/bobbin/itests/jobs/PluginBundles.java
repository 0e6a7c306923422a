package dev.bobbin.itests.jobs;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Packs a plugin of the tests' own as a vendor's build would. */
public final class PluginBundles {
    private static final String COMPONENT = """
   <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="%s">
     <implementation class="%s"/>
     <service><provide interface="%s"/></service>
   </scr:component>
   """;

    private PluginBundles() {}

    public static Path widgets(String version, Widgets.Flaw flaw) {
        return of(
                Widgets.class,
                DevicePlugin.class,
                version,
                Stream.empty(),
                Map.of(Widgets.BUILD, version + " " + flaw));
    }

    /** Its version is 1.0.N, by the place of the flaw among them. */
    public static Path deadly(DeadlyScheduler.Flaw flaw) {
        String version = "1.0." + List.of(DeadlyScheduler.Flaw.values()).indexOf(flaw);
        return of(
                DeadlyScheduler.class,
                SchedulerPlugin.class,
                version,
                Stream.empty(),
                Map.of(DeadlyScheduler.BUILD, flaw.name()));
    }

    public static Path admission(Class<? extends AdmissionPlugin> plugin, String version) {
        return of(plugin, AdmissionPlugin.class, version, Stream.of("dev.bobbin.api.admission"), Map.of());
    }

    /** The packages are imported beside those of the contract, and the texts are further files. */
    static <T> Path of(
            Class<? extends T> plugin,
            Class<T> service,
            String version,
            Stream<String> packages,
            Map<String, String> texts) {
        String name = plugin.getSimpleName().toLowerCase(Locale.ROOT);
        Stream<String> contract = Stream.of("cluster", "device", "plugin", "resource", "scheduler", "settings", "view")
                .map("dev.bobbin.api.%s;version=\"[1,2)\""::formatted);
        Map<String, String> files = new HashMap<>(texts);
        files.put(
                "OSGI-INF/plugin.xml",
                COMPONENT.formatted(
                        service.getSimpleName().replace("Plugin", "").toLowerCase(Locale.ROOT),
                        plugin.getName(),
                        service.getName()));
        return Disk.jar(
                Workspace.folder("plugin").resolve(name + "-" + version + ".jar"),
                plugin,
                Map.of(
                        "Bundle-ManifestVersion",
                        "2",
                        "Bundle-SymbolicName",
                        "org.example." + name,
                        "Bundle-Version",
                        version,
                        "Import-Package",
                        Stream.concat(contract, packages).collect(Collectors.joining(",")),
                        "Service-Component",
                        "OSGI-INF/plugin.xml"),
                files);
    }
}
