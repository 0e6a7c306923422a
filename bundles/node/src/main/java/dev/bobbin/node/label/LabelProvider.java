package dev.bobbin.node.label;

import dev.bobbin.api.device.Tool;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.process.Executables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of Hadoop's two providers: it fetches entries from a setting or from a script's output. Thread-safe. */
final class LabelProvider<T> {
    private static final Logger LOG = LoggerFactory.getLogger(LabelProvider.class);
    private static final long ONLY_ONCE = -1;

    /**
     * What a provider is for.
     *
     * @param key the setting that chooses the source, and with which the others start
     * @param configured the setting that holds them
     * @param marker how the lines of a script start that hold an entry each
     * @param parser throws {@link IllegalArgumentException} to say what is wrong
     */
    record Subject<T>(String key, String configured, String marker, Function<List<String>, T> parser) {}

    private interface Source<T> {
        T fetch() throws IOException;
    }

    private final String key;
    private final Source<T> source;
    private final long intervalMillis;
    private volatile Optional<T> value = Optional.empty();
    private volatile Optional<String> fault = Optional.empty();

    private LabelProvider(String key, Source<T> source, Settings settings) {
        this.key = key;
        this.source = source;
        intervalMillis = settings.integer(key + ".fetch-interval-ms", 600_000, ONLY_ONCE, Long.MAX_VALUE / 4);
    }

    /**
     * Empty if the settings choose none.
     *
     * @throws ConfigurationException for a setting that is wrong
     */
    static <T> Optional<LabelProvider<T>> of(Subject<T> subject, Supplier<Configuration> configuration) {
        Settings settings = configuration.get().settings();
        return settings.parse(subject.key(), name -> {
            // Hadoop also takes the classes of its own providers.
            String kind = name.replaceFirst("^org\\.apache\\.hadoop\\..*\\.(Config|Script)\\w+Provider$", "$1");
            Source<T> source = switch (kind.toLowerCase(Locale.ROOT)) {
                case "config" -> {
                    configured(subject, settings);
                    yield () -> configured(subject, configuration.get().settings());
                }
                case "script" -> script(subject, configuration.get());
                default ->
                    throw new IllegalArgumentException(
                            "'" + name + "' is neither config nor script; Bobbin loads no provider classes");
            };
            return new LabelProvider<>(subject.key(), source, settings);
        });
    }

    private static <T> T configured(Subject<T> subject, Settings settings) {
        return settings.parse(subject.configured(), text -> subject.parser().apply(List.of(text)))
                .orElseGet(() -> subject.parser().apply(List.of()));
    }

    private static <T> Source<T> script(Subject<T> subject, Configuration configuration) {
        Settings settings = configuration.settings();
        String pathKey = subject.key() + ".script.path";
        Path path = settings.parse(pathKey, text -> Executables.in(configuration.directory(), text))
                .orElseThrow(() -> new IllegalArgumentException("a script needs " + pathKey));
        Tool tool = new Tool(path, settings.millis(subject.key() + ".fetch-timeout-ms", Duration.ofMinutes(20)));
        String[] arguments = settings.list(subject.key() + ".script.opts").toArray(String[]::new);
        return () -> subject.parser()
                .apply(tool.run(arguments)
                        .lines()
                        .map(String::strip)
                        .filter(line -> line.startsWith(subject.marker()))
                        .map(line -> line.substring(subject.marker().length()))
                        .toList());
    }

    /** Fetches now, and from then on. */
    void schedule(ScheduledExecutorService timer) {
        fetch();
        if (intervalMillis > 0) {
            Threads.repeat(timer, Duration.ofMillis(intervalMillis), this::fetch);
        }
    }

    /** A failure keeps the last value: to forget a partition would open the node to everyone's work. */
    private void fetch() {
        try {
            value = Optional.of(source.fetch());
            fault = Optional.empty();
        } catch (IOException | IllegalArgumentException | ConfigurationException e) {
            Optional<String> next = Optional.of(key + ": " + e.getMessage());
            if (!next.equals(fault)) {
                LOG.warn("{}", next.get());
            }
            fault = next;
        }
    }

    /** Empty until a fetch has succeeded. */
    Optional<T> value() {
        return value;
    }

    Optional<String> fault() {
        return fault;
    }
}
