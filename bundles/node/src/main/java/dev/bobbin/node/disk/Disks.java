package dev.bobbin.node.disk;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.state.DirectoryLock;
import dev.bobbin.node.port.StatusReport;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's directories, held against other NodeManagers, which would clean up what this one is using. */
public final class Disks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Disks.class);
    private static final String PREFIX = "yarn.nodemanager.";
    private static final Pattern SHELL_SYNTAX = Pattern.compile("[\\s\"'`$&;|<>()*?\\\\]");

    private final DiskGroup local;
    private final DiskGroup logs;
    private final Duration checkInterval;
    private final Components locks = new Components();
    private volatile Instant checked = Instant.EPOCH;

    /** {@code switchesUsers} is whether containers run under other accounts than the node's. */
    public Disks(Configuration configuration, boolean switchesUsers) {
        Settings settings = configuration.settings();
        local = group(configuration, "local-dirs", "hadoop.tmp.dir", "nm-local-dir");
        logs = group(
                configuration,
                "log-dirs",
                switchesUsers && logsAtHome(settings) ? "hadoop.tmp.dir" : "yarn.log.dir",
                "userlogs");
        checkInterval = settings.millis(DiskLimits.PREFIX + "interval-ms", Duration.ofMinutes(2));
    }

    /** With nothing set, the logs would lie in root's home, which no other account can enter. */
    private static boolean logsAtHome(Settings settings) {
        return settings.text("yarn.log.dir")
                .equals(Optional.of(System.getProperty("user.home") + "/.local/state/bobbin/logs"));
    }

    private static DiskGroup group(
            Configuration configuration, String name, String defaultParent, String defaultFolder) {
        Settings settings = configuration.settings();
        List<Path> roots = settings.parse(
                        PREFIX + name,
                        unused -> settings.list(PREFIX + name).stream()
                                .map(Disks::directory)
                                .distinct()
                                .toList())
                .filter(named -> !named.isEmpty())
                .or(() -> settings.parse(
                        defaultParent, parent -> List.of(directory(parent).resolve(defaultFolder))))
                .orElseThrow(() -> new ConfigurationException(
                        "Neither " + PREFIX + name + " nor " + defaultParent + " names a directory"));
        for (Path root : roots) {
            if (SHELL_SYNTAX.matcher(root.toString()).find()) {
                configuration.warn("'" + root
                        + "' has a space or shell syntax in it, which breaks most applications' commands; set " + PREFIX
                        + name + " to a plainer path");
            }
        }
        return new DiskGroup(name, roots, DiskLimits.of(settings));
    }

    private static Path directory(String text) {
        if (text.contains("${")) {
            throw new IllegalArgumentException("'" + text + "' refers to a variable that is not set");
        }
        String path = text.replaceFirst("^file:(//)?", "");
        if (path.contains("://")) {
            throw new IllegalArgumentException("'" + text + "' is not on the local file system");
        }
        return Path.of(path).toAbsolutePath().normalize();
    }

    /** Looks at the directories without making any. */
    public void inspect(StartCheck check) {
        for (DiskGroup group : List.of(local, logs)) {
            for (Path root : group.all()) {
                check.writable(root, PREFIX + group.name());
                check.read(() -> OwnDirectories.requireNotForeign(root));
            }
        }
    }

    /** Creates the directories and locks them. One that cannot be used only counts as bad, unless it is another user's. */
    public void claim() throws IOException {
        check();
        for (DiskGroup group : List.of(local, logs)) {
            for (Path root : group.all()) {
                if (!lock(root, "." + group.name() + ".lock")) {
                    throw new IOException("Another NodeManager is using " + root
                            + "; stop it, or give this one its own " + PREFIX + group.name());
                }
            }
        }
    }

    /** False only if another holds the lock. */
    private boolean lock(Path root, String name) throws OwnDirectories.ForeignException {
        try {
            Optional<FileChannel> lock =
                    DirectoryLock.tryLock(OwnDirectories.create(root).resolve(name));
            lock.ifPresent(locks::add);
            return lock.isPresent();
        } catch (OwnDirectories.ForeignException e) {
            throw e;
        } catch (IOException e) {
            LOG.warn("Cannot lock {}: {}", root, FileTrees.explain(e));
            return true;
        }
    }

    public DiskGroup local() {
        return local;
    }

    public DiskGroup logs() {
        return logs;
    }

    public Duration checkInterval() {
        return checkInterval;
    }

    public void check() {
        local.check();
        logs.check();
        checked = Instant.now();
    }

    public StatusReport.Health health() {
        String report = Stream.of(local.report(), logs.report())
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; "));
        return new StatusReport.Health(local.healthy() && logs.healthy(), report, checked);
    }

    @Override
    public void close() {
        locks.close();
    }
}
