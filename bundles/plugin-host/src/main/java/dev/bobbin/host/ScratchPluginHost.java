package dev.bobbin.host;

import dev.bobbin.config.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;

/** Installs jars in this process with the code that a daemon uses, so that they are refused for the same causes. */
public final class ScratchPluginHost implements AutoCloseable {
    private final PluginHosts hosts;
    private final Path state;
    private final PluginHost host;

    public ScratchPluginHost(PluginHosts hosts) throws IOException {
        this.hosts = hosts;
        state = Files.createTempDirectory("bobbin-verify-");
        host = hosts.openScratch(state);
    }

    /**
     * The plugins that a jar offers.
     *
     * @throws PluginException if a daemon would refuse the jar
     */
    public List<AvailablePlugin> load(Path jar) throws IOException {
        if (Files.isDirectory(jar)) {
            throw new PluginException(PluginException.Fault.INVALID, jar + " is a directory. Name the plugin's jar.");
        }
        try (InputStream content = Files.newInputStream(jar)) {
            Optional<String> bundle = symbolicName(jar);
            if (hosts.builtIn().offers().stream().anyMatch(offer -> bundle.equals(Optional.of(offer.bundle())))) {
                unload(bundle.orElseThrow());
            }
            return host.install(content);
        } catch (PluginException e) {
            throw new PluginException(e.fault(), jar + ": " + e.getMessage());
        }
    }

    /** The shipped plugins, and those that have been loaded. */
    public PluginCatalog catalog() {
        return host;
    }

    @Override
    public void close() throws IOException {
        host.close();
        Folders.delete(state);
    }

    /** Empty for what is no bundle, of which the host will say more. */
    private static Optional<String> symbolicName(Path jar) {
        try (JarFile file = new JarFile(jar.toFile())) {
            return Optional.ofNullable(file.getManifest())
                    .map(Manifest::getMainAttributes)
                    .map(headers -> headers.getValue(Constants.BUNDLE_SYMBOLICNAME));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A shipped plugin makes way for the jar that is another copy of it. */
    private static void unload(String symbolicName) throws IOException {
        for (Bundle bundle : FrameworkUtil.getBundle(ScratchPluginHost.class)
                .getBundleContext()
                .getBundles()) {
            if (symbolicName.equals(bundle.getSymbolicName())) {
                try {
                    bundle.uninstall();
                } catch (BundleException e) {
                    throw new IOException("Could not unload the shipped " + symbolicName + ": " + e.getMessage(), e);
                }
            }
        }
    }
}
