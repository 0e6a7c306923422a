package dev.bobbin.node.logs;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.daemon.state.FileStamp;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LogRules;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The aggregation of one application's logs from this node. Thread-safe. */
final class ApplicationLogs {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationLogs.class);

    private record Run(boolean master, boolean ended, int exitStatus) {}

    /** A file as it was when it was chosen. One that has changed since is uploaded again. */
    private record Version(Path file, FileStamp stamp) {}

    private final LocalLogs local;
    private final LogStore store;
    private final ApplicationId id;
    private final Map<String, String> acls;
    private final boolean rolls;
    private final LogPolicy policy;
    private final Predicate<String> whenFinished;
    private final Predicate<String> whileRunning;
    private final Map<ContainerId, Run> runs = new ConcurrentHashMap<>();
    private final Set<Version> uploaded = new HashSet<>();
    private volatile Submitter submitter;

    /** The application's first container on the node sets the rules. One that makes no sense must not lose logs. */
    ApplicationLogs(Launch first, LogPolicy fallback, LocalLogs local, LogStore store) {
        this.local = local;
        this.store = store;
        LogRules rules = first.logRules();
        id = first.id().application();
        submitter = first.submitter();
        acls = rules.acls();
        rolls = !rules.whileRunning().include().isEmpty();
        policy = rules.policy().isEmpty()
                ? fallback
                : orElse(() -> LogPolicy.named(rules.policy(), rules.policyParameters()), fallback);
        whenFinished = orElse(() -> matcher(rules.whenFinished()), name -> true);
        whileRunning = orElse(() -> matcher(rules.whileRunning()), name -> false);
        // These ran under an earlier NodeManager, and their logs would otherwise be deleted unread with the rest.
        // Any of them may have been a master, and may have failed.
        local.containers(id).forEach(container -> runs.put(container, new Run(true, true, ExitStatus.NONE)));
    }

    private <T> T orElse(Supplier<T> rule, T fallback) {
        try {
            return rule.get();
        } catch (IllegalArgumentException e) {
            LOG.warn("Ignoring a log aggregation rule of {}: {}", id, e.getMessage());
            return fallback;
        }
    }

    private static Predicate<String> matcher(LogRules.Filter filter) {
        Predicate<String> included = Pattern.compile(filter.include()).asPredicate();
        return filter.exclude().isEmpty()
                ? included
                : included.and(Pattern.compile(filter.exclude()).asPredicate().negate());
    }

    /** Whether the application wants uploads while it runs. */
    boolean rolls() {
        return rolls;
    }

    void started(Launch launch) {
        // A later container has the fresher tokens.
        submitter = launch.submitter();
        runs.put(launch.id(), new Run(launch.master(), false, 0));
    }

    void ended(Launch launch, int exitStatus) {
        runs.put(launch.id(), new Run(launch.master(), true, exitStatus));
    }

    /** Uploads the files that the rules choose and the store lacks, and returns them. */
    synchronized List<Path> upload() throws IOException {
        Map<ContainerId, List<Path>> files = new TreeMap<>(Comparator.comparing(ContainerId::toString));
        List<Version> versions = new ArrayList<>();
        Map<ContainerId, Run> considered = Map.copyOf(runs);
        considered.forEach((container, run) -> {
            List<Version> chosen = policy.wants(container, run.master(), run.exitStatus())
                    ? choose(local.files(container), run.ended() ? whenFinished : whileRunning)
                    : List.of();
            if (!chosen.isEmpty()) {
                files.put(container, chosen.stream().map(Version::file).toList());
                versions.addAll(chosen);
            }
        });
        if (!files.isEmpty()) {
            store.upload(id, submitter, acls, files);
        }
        uploaded.addAll(versions);
        uploaded.removeIf(version -> !Files.exists(version.file()));
        considered.forEach((container, run) -> {
            if (run.ended()) {
                runs.remove(container);
            }
        });
        return versions.stream().map(Version::file).toList();
    }

    private List<Version> choose(SortedMap<String, Path> files, Predicate<String> wanted) {
        return files.entrySet().stream()
                .filter(file -> wanted.test(file.getKey()))
                .map(file -> new Version(file.getValue(), FileStamp.of(file.getValue())))
                .filter(version -> !uploaded.contains(version) && Files.exists(version.file()))
                .toList();
    }
}
