package dev.bobbin.daemon;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.net.AccountFilter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A look for what would stop or degrade a daemon. Each part is given it, and calls the readers that its start calls. None takes a
 * port, writes a file or calls a server. What would stop the start is a fault, and the rest are the configuration's warnings.
 */
public record StartCheck(Configuration configuration, Faults faults) {
    /** Throws {@link ConfigurationException}, or an {@link IOException} that is worded for the operator. */
    @FunctionalInterface
    public interface Step {
        void run() throws IOException;
    }

    /** All that would stop a daemon on this machine. */
    public static List<String> faultsOf(Daemon daemon, Configuration configuration) {
        Faults faults = new Faults();
        try {
            faults.check(() -> daemon.check(new StartCheck(configuration, faults)));
            faults.throwIfAny();
            return List.of();
        } catch (ConfigurationException e) {
            return e.faults();
        }
    }

    public Settings settings() {
        return configuration.settings();
    }

    /** Takes a step, and notes its faults. */
    public void read(Step step) {
        faults.check(() -> {
            try {
                step.run();
            } catch (IOException e) {
                faults.add(String.valueOf(e.getMessage()));
            }
        });
    }

    /** Only a warning, since the daemon may run under another account. */
    public void writable(Path directory, String setting) {
        Stream.iterate(directory.toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .filter(nearest -> !Files.isDirectory(nearest) || !Files.isWritable(nearest))
                .ifPresent(nearest -> configuration.warn("A daemon cannot use " + directory + " (" + setting + "): "
                        + nearest + " is not a directory that this account may write"));
    }

    /** An address of another machine is only a warning, since the files may be checked anywhere. */
    public void listensOn(List<Endpoint> endpoints) {
        Map<InetSocketAddress, String> taken = new HashMap<>();
        for (Endpoint endpoint : endpoints) {
            read(() -> {
                AccountFilter.of(configuration, endpoint);
                InetSocketAddress address = configuration.bindAddress(endpoint);
                String key = endpoint.key(configuration.protection());
                String other = address.getPort() == 0 ? null : taken.putIfAbsent(address, key);
                if (other != null) {
                    faults.add(other + " and " + key + " both listen on " + Links.authority(address));
                }
                if (!isLocal(address.getHostString())) {
                    configuration.warn("The daemon of " + endpoint.daemon()
                            + ".* cannot start on this machine, which has no address " + address.getHostString());
                }
            });
        }
    }

    private static boolean isLocal(String host) throws IOException {
        InetAddress address = new InetSocketAddress(host, 0).getAddress();
        return address != null
                && (address.isAnyLocalAddress()
                        || address.isLoopbackAddress()
                        || NetworkInterface.getByInetAddress(address) != null);
    }
}
