package dev.bobbin.host.framework;

import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.TrustedSigners;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.felix.framework.FrameworkFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;

/** A plugin host in a real framework, and bundles for it. */
abstract class HostFixture {
    static final String API = "dev.bobbin.api.plugin,dev.bobbin.api.scheduler";
    static final Function<AvailablePlugin, Optional<String>> NO_VETO = offer -> Optional.empty();

    @TempDir
    Path folder;

    final List<String> warnings = new ArrayList<>();
    TrustedSigners signers = TrustedSigners.ANYONE;
    PluginSupervisor supervisor;
    Framework framework;
    FrameworkPluginHost host;

    @BeforeEach
    void start() throws Exception {
        framework = new FrameworkFactory()
                .newFramework(Map.of(
                        Constants.FRAMEWORK_STORAGE,
                        folder.resolve("cache").toString(),
                        Constants.FRAMEWORK_STORAGE_CLEAN,
                        Constants.FRAMEWORK_STORAGE_CLEAN_ONFIRSTINIT,
                        Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                        API,
                        "felix.service.urlhandlers",
                        "false"));
        framework.start();
        supervisor = new PluginSupervisor(
                new CrashRecord(
                        folder,
                        () -> {},
                        new CrashRecord.Machine(
                                "host", "boot", framework.getBundleContext().getProperty(Constants.FRAMEWORK_UUID)),
                        0),
                () -> 0);
        host = new FrameworkPluginHost(
                framework.getBundleContext(),
                new JarStore(folder),
                signers,
                supervisor,
                bundle -> List.of(),
                Duration.ofSeconds(2));
        host.restore(warnings::add);
    }

    @AfterEach
    void stop() throws Exception {
        host.close();
        framework.stop();
        framework.waitForStop(0);
    }

    List<AvailablePlugin> install(Map<String, String> headers) throws IOException {
        return host.install(new ByteArrayInputStream(jar(headers)));
    }

    static Map<String, String> bundle(String name, String version, String scheduler) {
        return new HashMap<>(Map.of(
                "Manifest-Version",
                "1.0",
                "Bundle-ManifestVersion",
                "2",
                "Bundle-SymbolicName",
                name,
                "Bundle-Version",
                version,
                "Bundle-Activator",
                OfferingActivator.class.getName(),
                "Import-Package",
                "org.osgi.framework," + API,
                "Offers",
                scheduler));
    }

    static byte[] jar(Map<String, String> headers) throws IOException {
        Manifest manifest = new Manifest();
        headers.forEach(manifest.getMainAttributes()::putValue);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        String activator = OfferingActivator.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest);
                InputStream code = OfferingActivator.class.getResourceAsStream("/" + activator)) {
            jar.putNextEntry(new JarEntry(activator));
            code.transferTo(jar);
        }
        return bytes.toByteArray();
    }
}
