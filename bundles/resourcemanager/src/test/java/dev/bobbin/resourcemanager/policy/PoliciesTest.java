package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.CALCULATOR;
import static dev.bobbin.api.plugin.PluginKind.RANKER;
import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PoliciesTest extends PoliciesFixture {
    private static final String CLASS = "yarn.resourcemanager.scheduler.class";

    @Test
    void startsWithTheDefaults() throws IOException {
        assertThat(restart()).isEqualTo("capacity on capacity, dominant, least-stranded");
    }

    @Test
    void takesHadoopsClassAndThePlansCalculator() throws IOException {
        configure(Map.of(CLASS, " hadoop.FairScheduler\n", "fair.calculator", "hadoop.DefaultResourceCalculator"));
        assertThat(restart()).isEqualTo("fair on fair, memory, least-stranded");
    }

    @Test
    void ourSettingsComeFirst() throws IOException {
        configure(Map.of(
                CLASS,
                "hadoop.FairScheduler",
                "bobbin.policy.scheduler",
                "capacity",
                "capacity.calculator",
                "memory",
                "bobbin.policy.calculator",
                "dominant",
                "bobbin.policy.ranker",
                "pack"));
        assertThat(restart()).isEqualTo("capacity on capacity, dominant, pack");
    }

    @Test
    void anUnknownNameStopsTheStartAndSaysWhereItIs() throws IOException {
        configure(Map.of(CLASS, "com.example.Mine"));
        assertThatThrownBy(this::restart)
                .hasMessageContainingAll("yarn-site.xml", CLASS, "com.example.Mine", "capacity");
    }

    @Test
    void aBadQueueFileStopsTheStart() throws IOException {
        configure(Map.of("capacity.fault", "shares sum to 90"));
        assertThatThrownBy(this::restart)
                .isInstanceOf(ConfigurationException.class)
                .hasMessage("shares sum to 90");
    }

    @Test
    void aSwapReportsWhatItReplacedAndThePluginsWarnings() throws IOException {
        configure(Map.of("fair.warning", "unknown element"));
        restart();

        PolicySwap swap = policies.use(SCHEDULER, "fair", ANN);

        assertThat(swap.previous()).isEqualTo("capacity");
        assertThat(swap.warnings()).containsExactly("unknown element");
        assertThat(swap.pause()).isPositive();
    }

    @Test
    void aRefusedSwapChangesNothing() throws IOException {
        configure(Map.of("fair.fault", "no such queue"));
        String before = restart();

        assertThatThrownBy(() -> policies.use(SCHEDULER, "fair", ANN)).hasMessage("no such queue");
        assertThatThrownBy(() -> policies.use(RANKER, "fair", ANN)).hasMessageContaining("No ranker is called fair");

        assertThat(inForce()).isEqualTo(before);
        assertThat(restart()).isEqualTo(before);
    }

    @Test
    void choicesSurviveARestartWithTheQueuesThatTheyInherited() throws IOException {
        restart();
        policies.use(SCHEDULER, "fair", ANN);
        policies.use(SCHEDULER, "fifo", ANN);
        policies.use(CALCULATOR, "memory", ANN);

        assertThat(restart()).isEqualTo("fifo on fair, memory, least-stranded");
        assertThat(restart()).isEqualTo("fifo on fair, memory, least-stranded");
    }

    @Test
    void anotherPlansCalculatorAppliesNeitherAtTheSwapNorAtTheRestart() throws IOException {
        configure(Map.of("fair.calculator", "memory"));
        restart();
        policies.use(SCHEDULER, "fair", ANN);

        assertThat(inForce()).isEqualTo("fair on fair, dominant, least-stranded");
        assertThat(restart()).isEqualTo("fair on fair, dominant, least-stranded");
    }

    @Test
    void anEditAfterASwapWinsForItsKindAlone() throws IOException {
        restart();
        policies.use(SCHEDULER, "fifo", ANN);
        configure(Map.of(CLASS, "fair"));
        policies.use(RANKER, "pack", ANN);
        assertThat(restart()).isEqualTo("fair on fair, dominant, pack");

        configure(Map.of());
        assertThat(restart()).isEqualTo("capacity on capacity, dominant, pack");
    }

    @Test
    void aSwapAfterAnEditWins() throws IOException {
        restart();
        configure(Map.of(CLASS, "fair"));
        policies.use(SCHEDULER, "fifo", ANN);

        assertThat(restart()).isEqualTo("fifo on capacity, dominant, least-stranded");
    }

    @Test
    void aRememberedChoiceThatFailsSaysHowToGetPastIt() throws IOException {
        restart();
        policies.use(SCHEDULER, "fair", ANN);
        configure(Map.of("fair.fault", "no such queue"));

        assertThatThrownBy(this::restart).hasMessageContainingAll("no such queue", "policy use", "policies.properties");
    }

    @Test
    void anInstalledPolicyThatNoLongerStartsGivesWayToTheLastProvenOne() throws IOException {
        configure(Map.of("bobbin.policy.probation-ms", "0"));
        host.addScheduler("trial", "1", Planned.named("trial"));
        restart();
        policies.use(SCHEDULER, "fair", ANN);
        policies.use(SCHEDULER, "trial", ANN);
        configure(Map.of("trial.fault", "no licence"));

        assertThat(restart()).startsWith("fair on fair");
        assertThat(warnings).singleElement().asString().contains("trial", "no licence");
        configure(Map.of());
        assertThat(restart()).startsWith("fair on fair");
    }

    @Test
    void aVersionThatWasRolledBackReturnsOnlyIfItIsNamed() throws IOException {
        host.addScheduler("trial", "1", Planned.named("trial"));
        restart();
        policies.use(SCHEDULER, "trial", ANN);
        host.addScheduler("trial", "2", Planned.named("trial"));
        policies.use(SCHEDULER, "trial", ANN);
        policies.rollback(Optional.empty(), ANN);

        policies.install(InputStream.nullInputStream(), ANN);
        PolicySwap again = policies.use(SCHEDULER, "trial", ANN);
        assertThat(again.version()).isEqualTo("1");
        assertThat(again.warnings()).singleElement().asString().contains("trial@2");
        assertThatThrownBy(() -> policies.use(SCHEDULER, "trial@3", ANN))
                .hasMessageContaining("versions of trial are: 2, 1");
        assertThat(policies.use(SCHEDULER, "trial@2", ANN).version()).isEqualTo("2");
    }

    @Test
    void aRememberedChoiceThatHasGoneGivesWayWithAWarning() throws IOException {
        restart();
        policies.use(RANKER, "pack", ANN);
        host.remove("pack", offer -> Optional.empty());

        assertThat(restart()).endsWith("least-stranded");
        assertThat(warnings).singleElement().asString().contains("pack", "no longer installed");
    }

    @Test
    void aFileOfAnotherFormatIsNotOverwritten() throws IOException {
        Path file = Files.writeString(conf.resolve("policies.properties"), "format=2\n");

        assertThatThrownBy(this::restart).hasMessageContaining("later version");
        assertThat(file).hasContent("format=2");
    }

    @Test
    void aNewVersionWaitsForTheNextUse() throws IOException {
        restart();
        host.addScheduler("capacity", "2", Planned.named("capacity"));
        restart();
        assertThatThrownBy(() -> policies.remove("capacity@1", ANN)).hasMessageContaining("in force");

        assertThat(policies.use(SCHEDULER, "capacity", ANN).version()).isEqualTo("2");
        assertThat(policies.remove("capacity@1", ANN)).hasSize(1);
    }

    @Test
    void aSchedulerStaysWhileItsQueuesAreInForce() throws IOException {
        restart();
        policies.use(SCHEDULER, "fifo", ANN);
        assertThatThrownBy(() -> policies.remove("capacity", ANN)).hasMessageContaining("the queues in force");

        policies.use(SCHEDULER, "fair", ANN);
        assertThat(policies.remove("capacity", ANN)).hasSize(1);
    }

    @Test
    void aRemovalThatArrivesWhileThePluginIsPreparedIsRefused() throws IOException {
        restart();
        FutureTask<List<AvailablePlugin>> removal = new FutureTask<>(() -> policies.remove("slow", ANN));
        AtomicBoolean isFirst = new AtomicBoolean(true);
        host.addScheduler("slow", "1", context -> {
            Thread remover = new Thread(removal);
            if (isFirst.getAndSet(false)) {
                remover.start();
                await().until(() -> removal.isDone() || remover.getState() == Thread.State.BLOCKED);
            }
            return new Scheduler() {};
        });

        policies.use(SCHEDULER, "slow", ANN);

        assertThatThrownBy(removal::get).hasMessageContaining("slow is the scheduler in force");
    }

    @Test
    void aRefreshAfterAnEditIsASwapAndTheLatestChoiceWins() throws IOException {
        restart();
        configure(Map.of(CLASS, "hadoop.FairScheduler", "fair.calculator", "memory"));
        assertThat(policies.refresh(ANN).swaps())
                .extracting(PolicySwap::previous)
                .containsExactly("capacity", "dominant");
        assertThat(inForce()).isEqualTo("fair on fair, memory, least-stranded");

        policies.use(SCHEDULER, "capacity", ANN);
        assertThat(policies.refresh(ANN).swaps()).isEmpty();
        assertThat(inForce()).isEqualTo("capacity on capacity, memory, least-stranded");

        configure(Map.of(CLASS, "fifo", "bobbin.policy.calculator", "dominant"));
        policies.refresh(ANN);
        assertThat(inForce()).isEqualTo("fifo on capacity, dominant, least-stranded");
        assertThat(restart()).isEqualTo("fifo on capacity, dominant, least-stranded");
    }

    @Test
    void aRefreshReadsInheritedQueuesAgain() throws IOException {
        restart();
        policies.use(SCHEDULER, "fifo", ANN);
        configure(Map.of("capacity.warning", "read again"));

        assertThat(policies.refresh(ANN).warnings()).containsExactly("read again");
        assertThat(inForce()).isEqualTo("fifo on capacity, dominant, least-stranded");
    }

    @Test
    void aRefreshACheckAndAStartReportTheSameFaults() throws IOException {
        String before = restart();
        configure(Map.of(
                "capacity.fault",
                "shares sum to 120",
                "bobbin.policy.calculator",
                "memory",
                "bobbin.policy.ranker",
                "none",
                "yarn.resourcemanager.application-https.policy",
                "STRICT",
                "yarn.resource-types",
                "tape"));

        Throwable refusal = catchThrowable(() -> policies.refresh(ANN));

        assertThat(refusal)
                .hasMessageContainingAll("sum to 120", "No ranker is called none", "application-https.policy");
        assertThat(inForce()).isEqualTo(before);
        assertThat(types()).containsExactly("memory-mb", "vcores");
        assertThatThrownBy(() ->
                        PolicyCheck.emptyCluster(host, Configuration.load(conf), KernelClock.system(), warnings::add))
                .hasMessage(refusal.getMessage());
        assertThatThrownBy(this::restart).hasMessage(refusal.getMessage());
    }

    @Test
    void aCheckLeavesTheStateDirectoryAlone() throws IOException {
        Path file = Files.writeString(conf.resolve("policies.properties"), "format=2");
        configure(Map.of(CLASS, "fair"));

        Cluster scratch = PolicyCheck.emptyCluster(host, Configuration.load(conf), KernelClock.system(), warnings::add);

        assertThat(scratch.policies().current().queuePlan()).isEqualTo("fair");
        assertThat(file).hasContent("format=2");
    }

    @Test
    void typesKeepTheirIndexesAndCannotGo() throws IOException {
        configure(Map.of("yarn.resource-types", "disk"));
        restart();
        configure(Map.of("yarn.resource-types", "tape,disk"));
        policies.refresh(ANN);
        assertThat(types()).containsExactly("memory-mb", "vcores", "disk", "tape");

        configure(Map.of("yarn.resource-types", "disk"));
        assertThatThrownBy(() -> policies.refresh(ANN)).hasMessageContainingAll("yarn-site.xml", "tape", "restart");
    }

    @Test
    void aQueueFileIsReadOnceAfterEachChangeHasSettled() throws IOException {
        host.addScheduler("filed", "1", context -> {
            context.file("queues").map(file -> contentOf(file.toFile(), UTF_8)).ifPresent(content -> {
                if (!content.startsWith("whole")) {
                    throw new ConfigurationException("It says " + content);
                }
            });
            return new Planned(Optional.empty());
        });
        restart();
        policies.use(SCHEDULER, "filed", ANN);
        policies.use(SCHEDULER, "fifo", ANN);
        configure(Map.of(CLASS, "fair"));
        Path file = conf.resolve("queues");

        Files.writeString(file, "ha");
        policies.reloadChangedQueues();
        for (String content : List.of("whole", "", "bad", "whole again")) {
            Files.writeString(file, content);
            IntStream.range(0, 4).forEach(look -> policies.reloadChangedQueues());
        }

        assertThat(policies.history(100))
                .filteredOn(event -> event.action() == PolicyEvent.Action.RELOAD)
                .extracting(PolicyEvent::cause)
                .containsExactly("", "It says bad", "");
        assertThat(inForce()).isEqualTo("fifo on filed, dominant, least-stranded");
    }

    private List<String> types() {
        return kernel.call(k -> k.reports().cluster().resourceTypes()).all().stream()
                .map(ResourceType::name)
                .toList();
    }
}
