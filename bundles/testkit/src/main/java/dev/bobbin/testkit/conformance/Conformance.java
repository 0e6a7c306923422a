package dev.bobbin.testkit.conformance;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.placement.PlacementPlugin;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Folders;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.testkit.conformance.Verdict.Finding;
import dev.bobbin.testkit.conformance.Verdict.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks a plugin against the contract of its kind, with no cluster and no hardware. Policies run in the real kernel on a
 * fake clock. In a test:
 *
 * <pre>{@code Conformance.check(new MyScheduler()).requireSound();}</pre>
 *
 * <p>A check ends even if the plugin does not. Java cannot stop a thread, so one that is stuck in the plugin is
 * interrupted and left behind as a daemon, and the remaining checks are skipped.
 */
public final class Conformance {
    private static final Pattern INTERNAL_PACKAGE = Pattern.compile("(?<=^|[,;\\s])dev\\.bobbin\\.(?!api\\.)[\\w.]+");

    private Conformance() {}

    /** Checks what a bundle imports. A project has the kernel on its class path for its tests, so a mistake here compiles. */
    public static Finding checkImports(Path bundle) throws IOException {
        String check = "imports nothing of Bobbin but the contract";
        try (JarFile jar = new JarFile(bundle.toFile())) {
            String imports = Optional.ofNullable(jar.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue("Import-Package"))
                    .orElse("");
            String internals = INTERNAL_PACKAGE
                    .matcher(imports)
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.joining(", "));
            return internals.isEmpty()
                    ? new Finding(check, Result.PASSED, "")
                    : new Finding(check, Result.FAILED, "It imports " + internals + ", which any release may change.");
        }
    }

    /** Checks a plugin under the default settings. */
    public static Verdict check(Plugin<?> plugin) throws IOException, InterruptedException {
        return check(plugin, Map.of());
    }

    /** Checks a plugin under settings as in {@code yarn-site.xml}. Unless they say otherwise, the cluster has GPUs. */
    public static Verdict check(Plugin<?> plugin, Map<String, String> settings)
            throws IOException, InterruptedException {
        return check(plugin, settings, CallMonitor.Limits.DEFAULT);
    }

    /**
     * Checks a plugin under a configuration directory, which it may read its own files from.
     *
     * @throws dev.bobbin.api.settings.ConfigurationException if the site files have a fault
     */
    public static Verdict check(Plugin<?> plugin, Path configuration) throws InterruptedException {
        return check(plugin, Configuration.load(configuration), CallMonitor.Limits.DEFAULT);
    }

    static Verdict check(Plugin<?> plugin, Map<String, String> settings, CallMonitor.Limits limits)
            throws IOException, InterruptedException {
        Map<String, String> site = new HashMap<>(Map.of("yarn.resource-types", "yarn.io/gpu"));
        site.putAll(settings);
        Path directory = Files.createTempDirectory("bobbin-conformance-");
        try {
            SiteFiles.write(directory.resolve("yarn-site.xml"), site);
            return check(plugin, Configuration.load(directory), limits);
        } finally {
            Folders.delete(directory);
        }
    }

    private static Verdict check(Plugin<?> plugin, Configuration configuration, CallMonitor.Limits limits)
            throws InterruptedException {
        List<Finding> findings = new ArrayList<>();
        String obstacle = "";
        ClassLoader mark = LeakChecks.newMark();
        for (Check check : Stream.concat(checksFor(plugin).stream(), Stream.of(LeakChecks.THREADS))
                .toList()) {
            if (obstacle.isEmpty() && check.equals(LeakChecks.THREADS) && !new Verdict(findings).isSound()) {
                obstacle = "A policy that has failed may not have been closed.";
            }
            if (!obstacle.isEmpty()) {
                findings.add(new Finding(check.claim(), Result.SKIPPED, obstacle));
                continue;
            }
            CallMonitor monitor = new CallMonitor(limits);
            Finding finding =
                    monitor.run(check, new PluginUnderTest(plugin, configuration, monitor, new ArrayList<>()), mark);
            if (monitor.hasGivenUp()) {
                obstacle = "An earlier check was given up.";
            } else if (findings.isEmpty() && finding.result() != Result.PASSED) {
                obstacle = "The plugin did not start.";
            }
            findings.add(finding);
        }
        return new Verdict(findings);
    }

    /** The first check of each kind is that the plugin starts. */
    private static List<Check> checksFor(Plugin<?> plugin) {
        if (plugin instanceof SchedulerPlugin) {
            return SchedulerChecks.ALL;
        }
        if (plugin instanceof CalculatorPlugin) {
            return CalculatorChecks.ALL;
        }
        if (plugin instanceof PlacementPlugin) {
            return PlacementChecks.ALL;
        }
        if (plugin instanceof RankerPlugin) {
            return RankerChecks.ALL;
        }
        if (plugin instanceof AdmissionPlugin) {
            return AdmissionChecks.ALL;
        }
        if (plugin instanceof DevicePlugin) {
            return DeviceChecks.ALL;
        }
        throw new IllegalArgumentException(
                plugin.getClass().getName() + " must implement the interface of its kind, such as SchedulerPlugin");
    }
}
