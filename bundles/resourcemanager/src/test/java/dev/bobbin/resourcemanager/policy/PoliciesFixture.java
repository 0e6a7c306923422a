package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.CALCULATOR;
import static dev.bobbin.api.plugin.PluginKind.RANKER;
import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A running kernel without nodes, and a few plugins to choose from. */
abstract class PoliciesFixture {
    static final ChangeRequest ANN = new ChangeRequest("ann", "a test");

    @TempDir
    Path conf;

    final ListedPlugins host = new ListedPlugins();
    final List<String> warnings = new ArrayList<>();
    ClusterLoop kernel;
    PolicyManager policies;
    Runnable awaitStored = () -> {};
    KernelClock clock = KernelClock.system();

    /** A scheduler whose "file" is the settings that start with its name. */
    record Planned(Optional<String> hint) implements Scheduler, QueueRules {
        static Function<PluginContext, Scheduler> named(String name) {
            return context -> {
                context.settings().text(name + ".warning").ifPresent(context::warn);
                context.settings().text(name + ".fault").ifPresent(fault -> {
                    throw new ConfigurationException(fault);
                });
                return new Planned(context.settings().text(name + ".calculator"));
            };
        }

        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec root = QueueSpec.parent("root", List.of(QueueSpec.leaf("root.default")));
            return Optional.of(new QueuePlan(root, this, Resources.of(1, 1), LocalityDelay.NONE, hint));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing("root.default");
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            return Collections.nCopies(children.size(), parent.entitlement());
        }
    }

    @BeforeEach
    void offerPlugins() throws IOException {
        host.addsBuiltIns = true;
        host.addScheduler("capacity", "1", Planned.named("capacity"));
        host.addScheduler("fair", "1", Planned.named("fair"), "hadoop.FairScheduler");
        host.addScheduler("fifo", "1", context -> new Scheduler() {});
        host.addCalculator("dominant");
        host.addCalculator("memory", "hadoop.DefaultResourceCalculator");
        host.addHandler("disabled");
        host.addRanker("least-stranded");
        host.addRanker("pack");
        host.addsBuiltIns = false;
        configure(Map.of());
    }

    @AfterEach
    void stop() {
        if (policies != null) {
            policies.close();
        }
        if (kernel != null) {
            kernel.close();
        }
    }

    void configure(Map<String, String> settings) throws IOException {
        Map<String, String> all = new HashMap<>(settings);
        all.put("bobbin.state-dir", conf.toString());
        SiteFiles.write(conf.resolve("yarn-site.xml"), all);
    }

    String restart() throws IOException {
        stop();
        Configuration configuration = Configuration.load(conf);

        kernel = ClusterLoop.start(
                new Cluster(ClusterSettings.from(configuration.settings(), configuration.resourceTypes()), clock));
        policies = new PolicyManager(host, kernel, configuration, () -> awaitStored.run());
        policies.start(warnings::add);
        return inForce();
    }

    String inForce() {
        PolicyReport report = policies.status().report();
        Map<PluginKind, String> names = report.policies();
        return names.get(SCHEDULER) + " on " + report.queuePlan() + ", " + names.get(CALCULATOR) + ", "
                + names.get(RANKER);
    }
}
