package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Poller;
import dev.bobbin.daemon.state.FileStamp;
import dev.bobbin.kernel.protocol.AskRow;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What Hadoop's settings let a site decide for its submitters: their queues, labels and tags. Thread-safe. */
final class SubmissionRules {
    private static final String BY_TAG = "yarn.resourcemanager.application-tag-based-placement.";
    private static final String PREPROCESSOR = "yarn.resourcemanager.submission-preprocessor.";
    private static final String USER_TAG = "userid=";

    private final Optional<String> masterLabel;
    private final Set<String> mayPlaceByTag;
    private final Optional<Path> file;
    private final long refreshMillis;
    private final Configuration configuration;
    private Optional<FileStamp> stamp;
    private volatile PreprocessorFile hosts = PreprocessorFile.EMPTY;

    SubmissionRules(Configuration configuration) {
        this.configuration = configuration;
        Settings settings = configuration.settings();
        masterLabel = settings.text("yarn.resourcemanager.node-labels.am.default-node-label-expression")
                // Amazon EMR's name for it.
                .or(() -> settings.text("yarn.node-labels.am.default-node-label-expression")
                        .filter(label -> settings.flag("yarn.node-labels.enabled", false)));
        mayPlaceByTag = Set.copyOf(
                settings.flag(BY_TAG + "enable", false) ? settings.list(BY_TAG + "username.whitelist") : List.of());
        boolean preprocesses = settings.flag(PREPROCESSOR + "enabled", false);
        file = settings.parse(PREPROCESSOR + "file-path", configuration.directory()::resolve)
                .filter(unused -> preprocesses);
        if (preprocesses && file.isEmpty()) {
            configuration.warn(settings.find(PREPROCESSOR + "enabled")
                    .orElseThrow()
                    .fault("has no effect without " + PREPROCESSOR + "file-path"));
        }
        refreshMillis = settings.integer(PREPROCESSOR + "file-refresh-interval-ms", 60_000);
        stamp = file.map(FileStamp::of);
        file.ifPresent(this::read);
    }

    /** Starts to follow the preprocessor's file, if that is wanted. */
    Optional<Poller> watch() {
        return file.filter(path -> refreshMillis > 0)
                .map(path -> new Poller("preprocessor", Duration.ofMillis(refreshMillis), () -> reload(path)));
    }

    private void reload(Path path) {
        Optional<FileStamp> now = Optional.of(FileStamp.of(path));
        if (!now.equals(stamp)) {
            stamp = now;
            read(path);
        }
    }

    private void read(Path path) {
        try {
            hosts = PreprocessorFile.read(path, configuration::warn);
        } catch (IOException e) {
            configuration.warn("The submission preprocessor "
                    + (hosts.lines().isEmpty() ? "changes nothing" : "keeps its last rules") + ", since " + path
                    + " cannot be read: " + e);
        }
    }

    /** The submission as the site wants it. It may look up the name of the submitter's address. */
    Submission apply(Submission written, String address) {
        PreprocessorFile.Changes changes = hosts.changesFor(() -> hostAt(address));
        Set<String> tags = new HashSet<>(written.tags());
        changes.tag().ifPresent(tags::add);
        return new Submission(
                written.id(),
                written.ownership(),
                written.name(),
                written.type(),
                changes.queue().orElse(written.queue()),
                written.priority(),
                tags,
                written.master().stream().map(this::labelled).toList(),
                changes.label().or(written::partition),
                written.retries(),
                written.lifetime(),
                written.payload());
    }

    private static String hostAt(String address) {
        return new InetSocketAddress(address, 0).getHostName();
    }

    private AskRow labelled(AskRow row) {
        boolean lacksLabel = row.location().equals(AskRow.ANYWHERE)
                && row.partition().orElse("").isEmpty();
        return lacksLabel ? masterLabel.map(row::in).orElse(row) : row;
    }

    /** The user that a trusted submitter, such as Hive's, names in a tag to have that user's queue. */
    Optional<String> placedAs(Submission submission) {
        return submission.tags().stream()
                .filter(tag -> mayPlaceByTag.contains(submission.user()) && tag.matches(USER_TAG + "[^=]+"))
                .sorted()
                .map(tag -> tag.substring(USER_TAG.length()))
                .findFirst();
    }
}
