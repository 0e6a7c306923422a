package dev.bobbin.node.daemon;

import dev.bobbin.api.device.Tool;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.process.Executables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's health checks. As in Hadoop, a line that starts with ERROR makes the node unhealthy, and an exit code does not. Thread-safe. */
final class HealthScripts {
    static final int MOST = 4;

    private static final Logger LOG = LoggerFactory.getLogger(HealthScripts.class);
    private static final String PREFIX = "yarn.nodemanager.health-checker.";

    private record Script(String name, Tool tool, List<String> arguments, Duration interval) {}

    private final List<Script> scripts = new ArrayList<>();
    private final Map<String, String> faults = new ConcurrentSkipListMap<>();
    private final boolean runFirst;

    HealthScripts(Configuration configuration) {
        Settings settings = configuration.settings();
        runFirst = settings.flag(PREFIX + "run-before-startup", false);
        List<String> names = settings.list(PREFIX + "scripts");
        if (names.size() > MOST) {
            throw new ConfigurationException(
                    settings.find(PREFIX + "scripts").orElseThrow().fault("names more than " + MOST + " scripts"));
        }
        for (String name : names.isEmpty() ? List.of("script") : names) {
            String own = PREFIX + name + ".";
            Optional<Path> path = program(configuration, own + "path");
            if (settings.text(own + "path").isEmpty() && !name.equals("script")) {
                configuration.warn(settings.find(PREFIX + "scripts")
                        .orElseThrow()
                        .fault("names " + name + ", but " + own + "path is not set"));
            }
            Duration timeout =
                    settings.millis(own + "timeout-ms", settings.millis(PREFIX + "timeout-ms", Duration.ofMinutes(20)));
            Duration interval = settings.millis(
                    own + "interval-ms", settings.millis(PREFIX + "interval-ms", Duration.ofMinutes(10)));
            path.ifPresent(file ->
                    scripts.add(new Script(name, new Tool(file, timeout), settings.list(own + "opts"), interval)));
        }
    }

    /** As in Hadoop, a node starts without a script that is not there. */
    private static Optional<Path> program(Configuration configuration, String key) {
        try {
            return configuration.settings().parse(key, text -> Executables.in(configuration.directory(), text));
        } catch (ConfigurationException e) {
            configuration.warn(e.getMessage() + ", so the node goes without that check until it is restarted");
            return Optional.empty();
        }
    }

    /** Checks now and from then on. {@code onChange} runs when the verdict of a script has changed. */
    void schedule(ScheduledExecutorService timer, Runnable onChange) {
        for (Script script : scripts) {
            Runnable check = () -> check(script, onChange);
            if (runFirst) {
                check.run();
            } else {
                timer.execute(check);
            }
            Threads.repeat(timer, script.interval(), check);
        }
    }

    private void check(Script script, Runnable onChange) {
        String fault = fault(script);
        String before = fault.isEmpty() ? faults.remove(script.name()) : faults.put(script.name(), fault);
        if (!fault.equals(Objects.requireNonNullElse(before, ""))) {
            LOG.warn("The health check '{}' says: {}", script.name(), fault.isEmpty() ? "healthy" : fault);
            onChange.run();
        }
    }

    private static String fault(Script script) {
        try {
            return script.tool()
                    .run(script.arguments().toArray(String[]::new))
                    .lines()
                    .filter(line -> line.startsWith("ERROR"))
                    .collect(Collectors.joining("; "));
        } catch (IOException e) {
            if (e instanceof Tool.Failure failure && failure.exitCode().isPresent()) {
                LOG.warn("A health check counts only if it exits with 0. {}", e.getMessage());
                return "";
            }
            return String.valueOf(e.getMessage());
        }
    }

    List<String> faults() {
        return List.copyOf(faults.values());
    }
}
