package dev.bobbin.node.localise;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.disk.DeletionService;
import dev.bobbin.node.disk.DiskLayout;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Directories;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LocalResource.Visibility;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.Submitter;
import dev.bobbin.node.port.Submitters;
import dev.bobbin.node.user.RunAsUser;
import dev.bobbin.node.user.RunAsUsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The files that containers have asked for. Those who ask for the same file share one download and one copy. Thread-safe.
 *
 * <p>Each application has download threads of its own, so one with a slow file system delays only those that want its files.
 */
public final class ResourceCache {
    /** The folder says who shares the copy, as far as they run under the account that owns it. */
    private record Key(Path folder, String account, LocalResource resource) {}

    private static final class Entry {
        final CompletableFuture<LocalCopy> copy = new CompletableFuture<>();

        @Nullable
        Future<?> download;

        int holders;

        Optional<LocalCopy> ready() {
            return copy.isDone() && !copy.isCompletedExceptionally() ? Optional.of(copy.join()) : Optional.empty();
        }
    }

    private final RemoteFiles files;
    private final Submitters submitters;
    private final Schemes schemes;
    private final Directories local;
    private final DeletionService deletions;
    private final RunAsUsers users;
    private final CacheLimits limits;
    // Above those of an earlier NodeManager, some of whose copies may still be in use.
    private final AtomicLong names = new AtomicLong(System.currentTimeMillis() * 100);
    // In order of use, the least recent first.
    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<ApplicationId, ExecutorService> downloaders = new HashMap<>();

    public ResourceCache(
            Settings settings,
            RemoteFiles files,
            Submitters submitters,
            Directories local,
            RunAsUsers users,
            DeletionService deletions) {
        this.files = files;
        this.submitters = submitters;
        schemes = Schemes.of(settings);
        this.users = users;
        this.local = local;
        this.deletions = deletions;
        limits = CacheLimits.of(settings);
    }

    /** Starts to fetch whichever of a container's files are not here or on their way. */
    public ResourceLease acquire(Launch launch) {
        Map<String, Key> keys = new HashMap<>();
        launch.program().files().forEach((name, resource) -> keys.put(name, key(resource, launch)));
        keys.values().forEach(this::dropIfVanished);
        Map<String, ResourceLease.Hold> holds = new HashMap<>();
        synchronized (this) {
            keys.forEach((name, key) -> holds.put(name, hold(key, launch)));
        }
        return new ResourceLease(holds);
    }

    /** Holds the copies that an earlier NodeManager made for a container that still runs. */
    public synchronized ResourceLease adopt(Launch launch, Map<String, Path> copies) {
        Map<String, ResourceLease.Hold> holds = new HashMap<>();
        launch.program().files().forEach((name, resource) -> {
            Key key = key(resource, launch);
            Path path = Objects.requireNonNull(copies.get(name));
            entries.computeIfAbsent(key, unused -> {
                Entry entry = new Entry();
                entry.copy.complete(LocalCopy.found(path));
                return entry;
            });
            holds.put(name, hold(key, launch));
        });
        return new ResourceLease(holds);
    }

    private Key key(LocalResource resource, Launch launch) {
        String user = launch.user();
        String account = users.accountName(launch);
        return switch (resource.visibility()) {
            case PUBLIC -> new Key(DiskLayout.PUBLIC_CACHE, "", resource);
            case PRIVATE -> new Key(DiskLayout.privateCache(user), account, resource);
            case APPLICATION ->
                new Key(DiskLayout.applicationCache(user, launch.id().application()), account, resource);
        };
    }

    /** A copy goes missing when its disk fails, or a cleaner of temporary files takes it. */
    private void dropIfVanished(Key key) {
        Entry entry;
        synchronized (this) {
            entry = entries.get(key);
        }
        if (entry != null
                && entry.ready().filter(copy -> !Files.exists(copy.path())).isPresent()) {
            drop(key, entry);
        }
    }

    private ResourceLease.Hold hold(Key key, Launch launch) {
        Entry known = entries.get(key);
        Entry entry = known == null ? new Entry() : known;
        if (known == null) {
            entries.put(key, entry);
            entry.download = downloaders
                    .computeIfAbsent(
                            launch.id().application(), application -> Threads.pool("node-fetch", limits.threads()))
                    .submit(() -> download(key, entry, launch));
        }
        entry.holders++;
        return new ResourceLease.Hold(entry.copy, known != null, () -> release(key, entry));
    }

    private void download(Key key, Entry entry, Launch launch) {
        try {
            RunAsUser runAs = users.of(launch);
            boolean isShared = key.resource().visibility() == Visibility.PUBLIC;
            Path directory = FileTrees.createEach(
                            local.next(), key.folder(), isShared ? "rwxr-xr-x" : runAs.parentPermissions())
                    .resolve(Long.toString(names.incrementAndGet()));
            RemoteFiles source = runAs.isSwitched() ? new RunAsUserFiles(files, runAs, schemes) : files;
            Submitter submitter = submitters.current(launch.id().application(), launch.submitter());
            LocalCopy copy = LocalCopy.make(source, key.resource(), submitter, runAs, directory);
            if (!entry.copy.complete(copy)) {
                deletions.discard(List.of(directory));
            }
        } catch (Throwable e) {
            // Whatever went wrong, the containers that wait must hear of it.
            drop(key, entry);
            entry.copy.completeExceptionally(
                    new IOException("Cannot localise " + key.resource().source() + ": " + FileTrees.explain(e), e));
        }
    }

    private synchronized void drop(Key key, Entry entry) {
        entries.remove(key, entry);
    }

    private synchronized void release(Key key, Entry entry) {
        entry.holders--;
        if (entry.holders == 0 && entry.copy.cancel(false)) {
            drop(key, entry);
            Objects.requireNonNull(entry.download).cancel(true);
        }
    }

    /** Forgets an application's own files, which are deleted with its directories. */
    public synchronized void applicationFinished(String user, ApplicationId application) {
        Path folder = DiskLayout.applicationCache(user, application);
        entries.keySet().removeIf(key -> key.folder().equals(folder));
        ExecutorService downloader = downloaders.remove(application);
        if (downloader != null) {
            downloader.shutdown();
        }
    }

    public Duration trimInterval() {
        return limits.trimInterval();
    }

    /** Deletes public and private files that nobody holds, the least recently used first, until the rest fit the target. */
    public synchronized void trim() {
        Map<Key, LocalCopy> idle = new LinkedHashMap<>();
        long bytes = 0;
        for (Map.Entry<Key, Entry> each : entries.entrySet()) {
            Optional<LocalCopy> copy = each.getValue().ready();
            if (copy.isPresent() && each.getKey().resource().visibility() != Visibility.APPLICATION) {
                bytes += copy.get().bytes();
                if (each.getValue().holders == 0) {
                    idle.put(each.getKey(), copy.get());
                }
            }
        }
        for (Map.Entry<Key, LocalCopy> victim : idle.entrySet()) {
            if (bytes <= limits.targetBytes()) {
                return;
            }
            bytes -= victim.getValue().bytes();
            entries.remove(victim.getKey());
            deletions.discard(List.of(victim.getValue().directory()));
        }
    }
}
