package dev.bobbin.resourcemanager.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.state.StateFile;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.Provenance;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest events, in memory and in a file with a line of tab-separated fields for each. Thread-safe. */
public final class PolicyHistory {
    public static final int CAPACITY = 2000;

    private static final Logger LOG = LoggerFactory.getLogger(PolicyHistory.class);
    private static final String HEADING = "bobbin policy history, format 2";
    /** Its lines end before the fields of the jar. */
    private static final String FIRST_HEADING = "bobbin policy history, format 1";

    private static final String REMEDY = "start with an empty history";
    private static final int FIELDS = 16;
    private static final int LONGEST_FIELD = 4000;

    private final Path file;
    private final AuditLog audit;
    private final PluginCatalog plugins;
    private final List<Consumer<PolicyEvent>> listeners = new ArrayList<>();
    private final Deque<PolicyEvent> events = new ArrayDeque<>();

    /** How many more lines may be appended before the file is written anew. None after a write that may have torn one. */
    private int room;

    /** Reads the file, if there is one. A last line that a crash cut short is dropped. */
    public PolicyHistory(Path stateDirectory, PluginCatalog plugins) throws IOException {
        this.plugins = plugins;
        file = stateDirectory.resolve("policy-history.tsv");
        audit = new AuditLog(stateDirectory);
        if (Files.exists(file)) {
            String text = new String(Files.readAllBytes(file), UTF_8);
            List<String> lines =
                    text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
            if (lines.isEmpty() || !List.of(HEADING, FIRST_HEADING).contains(lines.get(0))) {
                throw StateFile.unreadable(file, REMEDY);
            }
            String lacking = lines.get(0).equals(HEADING) ? "" : "\t\t\t";
            try {
                lines.stream().skip(1).map(line -> parse(line + lacking)).forEach(this::remember);
            } catch (IllegalArgumentException | DateTimeException e) {
                throw StateFile.unreadable(file, REMEDY);
            }
        }
    }

    /** A full disk stops no swap: the event is then written with the next. */
    public synchronized void add(PolicyEvent event) {
        String line = format(event.withJar(event.jar().or(() -> jarOf(event.subject()))));
        remember(parse(line));
        audit.note(
                new AuditLog.Event(
                        event.request().who(),
                        "",
                        "policy " + event.action().label(),
                        String.join(
                                        " ",
                                        event.subject().kind(),
                                        event.subject().name(),
                                        event.subject().origin())
                                .strip()),
                !event.isRefused(),
                event.cause().isEmpty() ? event.request().reason() : event.cause());
        listeners.forEach(listener -> listener.accept(event));
        try {
            if (room > 0) {
                Files.writeString(file, line + "\n", StandardOpenOption.APPEND, StandardOpenOption.DSYNC);
                room--;
            } else {
                AtomicFiles.write(
                        file,
                        events.stream()
                                .map(PolicyHistory::format)
                                .collect(Collectors.joining("\n", HEADING + "\n", "\n")));
                room = CAPACITY;
            }
        } catch (IOException e) {
            room = 0;
            LOG.warn("Could not write {}: {}", file, e.toString());
        }
    }

    private Optional<Provenance> jarOf(Subject subject) {
        return plugins.offers().stream()
                .filter(offer -> offer.origin().equals(subject.origin()))
                .findFirst()
                .flatMap(AvailablePlugin::jar);
    }

    /** Tells of each event from now on. The listener must be quick. */
    public synchronized void addListener(Consumer<PolicyEvent> listener) {
        listeners.add(listener);
    }

    /** Whether a rollback was the last thing to happen to one version of a policy. */
    public synchronized boolean isRolledBack(Subject policy) {
        return events.stream()
                .filter(event -> !event.isRefused()
                        && (event.subject().equals(policy) || event.previous().equals(policy)))
                .reduce((earlier, later) -> later)
                .filter(event ->
                        event.action() == Action.ROLLBACK && event.previous().equals(policy))
                .isPresent();
    }

    /** Oldest first. */
    public synchronized List<PolicyEvent> latest(long limit) {
        return events.stream().skip(Math.max(0, events.size() - limit)).toList();
    }

    private void remember(PolicyEvent event) {
        events.add(event);
        if (events.size() > CAPACITY) {
            events.remove();
        }
    }

    private static String format(PolicyEvent event) {
        return Stream.of(
                        Instant.ofEpochMilli(event.at()).toString(),
                        event.action().label(),
                        event.isRefused() ? "refused" : "done",
                        event.subject().kind(),
                        event.subject().name(),
                        event.subject().origin(),
                        event.previous().kind(),
                        event.previous().name(),
                        event.previous().origin(),
                        event.request().who(),
                        event.request().reason(),
                        event.cause(),
                        String.valueOf(event.pause().toNanos()),
                        event.jar().map(Provenance::sha256).orElse(""),
                        event.jar().map(Provenance::signer).orElse(""),
                        event.jar().map(Provenance::fingerprint).orElse(""))
                .map(PolicyHistory::field)
                .collect(Collectors.joining("\t"));
    }

    /** One line, of bounded length, that UTF-8 can encode. */
    private static String field(String text) {
        String bounded = text.length() > LONGEST_FIELD ? text.substring(0, LONGEST_FIELD - 1) + "…" : text;
        return bounded.replaceAll("[\\p{Cc}\\p{Cs}]+", " ");
    }

    private static PolicyEvent parse(String line) {
        String[] fields = line.split("\t", -1);
        if (fields.length != FIELDS) {
            throw new IllegalArgumentException(line);
        }
        return new PolicyEvent(
                Instant.parse(fields[0]).toEpochMilli(),
                Action.valueOf(fields[1].toUpperCase(Locale.ROOT)),
                fields[2].equals("refused"),
                new Subject(fields[3], fields[4], fields[5]),
                new Subject(fields[6], fields[7], fields[8]),
                new ChangeRequest(fields[9], fields[10]),
                fields[11],
                Duration.ofNanos(Long.parseLong(fields[12])),
                Optional.of(new Provenance(fields[13], fields[14], fields[15]))
                        .filter(jar -> !jar.sha256().isEmpty()));
    }
}
