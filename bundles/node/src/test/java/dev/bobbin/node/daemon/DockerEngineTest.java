package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.port.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Containers on a real Docker engine. */
class DockerEngineTest extends NodeFixture {
    private static final String SITE = NM + "runtime.linux.docker.";
    private static final String ASK = "YARN_CONTAINER_RUNTIME_DOCKER_";
    private static final Exit STOPPED = new Exit(ExitStatus.STOPPED_BY_MASTER, "stopped");
    private static final String HOG = "printf -v hog %90000000s; echo ready; sleep 100";

    private static TestEngine engine;

    @BeforeAll
    static void startEngine(@TempDir Path folder) throws IOException {
        Host.assumeRoot();
        assumeTrue(TestEngine.isInstalled(), "dockerd is not on the PATH");
        engine = new TestEngine(folder);
        engine.prepare();
    }

    @AfterAll
    static void stopEngine() throws Exception {
        if (engine != null) {
            engine.stop();
        }
    }

    private void startWithDocker(String... settings) throws IOException {
        startNode(Stream.concat(
                        Stream.of(
                                "bobbin.nodemanager.docker-host=" + engine.host(),
                                NM + "runtime.linux.allowed-runtimes=default,docker",
                                SITE + "image-name=" + TestEngine.IMAGE,
                                SITE + "userremapping-uid-threshold=0",
                                SITE + "userremapping-gid-threshold=0"),
                        Stream.of(settings))
                .toArray(String[]::new));
    }

    private static Job inDocker(Job job) {
        return job.env("YARN_CONTAINER_RUNTIME_TYPE", "docker").env(ASK + "IMAGE", TestEngine.IMAGE);
    }

    private static String containers() throws IOException {
        return engine.docker("ps", "--all", "--format={{.Names}}");
    }

    @Test
    void aCommandRunsInTheImageWithItsFilesLogsAndExitCode() throws Exception {
        startWithDocker();
        Path input = Files.writeString(home.resolve("input"), "the input\n");
        ContainerId id = start(inDocker(Job.script("cat input /etc/input; test -e /etc/os-release || echo $JAVA_HOME;"
                        + " echo \"$USER\"; echo oops >&2; exit 3"))
                .file("input", input, LocalResource.Type.FILE)
                .env(ASK + "MOUNTS", "input:/etc/input"));

        Exit exit = exitOf(id);

        assertThat(exit.status()).as(exit.diagnostics()).isEqualTo(3);
        assertThat(exit.diagnostics()).endsWith("oops");
        assertThat(stdout(id).lines()).containsExactly("the input", "the input", "/the/images", "ada");
        assertThat(containers()).isEmpty();
    }

    @Test
    void aMountsPathsStayText() throws Exception {
        Path odd = Files.createDirectory(home.resolve("a \"b\",readonly=false"));
        Path link = Files.createSymbolicLink(home.resolve("link"), odd);
        Files.writeString(odd.resolve("file"), "mounted");
        startWithDocker(SITE + "default-ro-mounts=" + link + ":/data $(x)");

        assertThat(output(inDocker(Job.script("cd '/data $(x)'; cat file; echo >new || echo ' and read-only'"))))
                .isEqualTo("mounted and read-only");
    }

    @Test
    void aContainerHasItsOwnDeviceAlone() throws Exception {
        Cards cards = new Cards();
        Path own = cards.add(Cards.mknod(home.resolve("a"), "c", 0));
        Path other = cards.add(Cards.mknod(home.resolve("b"), "c", 1));
        plugins = cards.catalogue();
        startWithDocker(Cards.DECLARATION);

        assertThat(output(inDocker(Job.script(Cards.tryEach(own, other) + "echo $CARD"))
                                .with(Cards.GPU, 1))
                        .lines())
                .containsExactly("open", "missing", "a");
    }

    @Test
    void aDeviceComesAtItsPlaceWithItsGroup() throws Exception {
        Cards cards = new Cards();
        Path onHost = cards.add(Cards.mknod(home.resolve("a"), "c", 0));
        Path inside = Path.of("/dev/card");
        cards.edits = ContainerEdits.NONE
                .withFiles(List.of(new ContainerEdits.DeviceFile(onHost, inside)))
                .withGroups(List.of(4711L));
        plugins = cards.catalogue();
        startWithDocker(Cards.DECLARATION);

        assertThat(output(inDocker(Job.script(Cards.tryEach(inside, onHost) + "echo ${GROUPS[@]}"))
                        .with(Cards.GPU, 1)))
                .startsWith("open\nmissing\n")
                .contains("4711");
    }

    @Test
    void signalsReachTheCommandAndAStopGivesItTime() throws Exception {
        startWithDocker();
        ContainerId id = start(inDocker(
                Job.script("trap 'echo quit; echo ready' QUIT; trap 'sleep 0.5; echo tidied; exit' TERM; echo ready;"
                        + " while :; do sleep 0.05; done")));
        awaitReady(id);

        ports.manager.signal(id, Signal.QUIT);
        await().until(() -> stdout(id).contains("quit"));
        ports.manager.stop(id, STOPPED);

        assertThat(exitOf(id)).isEqualTo(STOPPED);
        assertThat(stdout(id)).endsWith("tidied");
        assertThat(containers()).isEmpty();
    }

    @Test
    void aContainerThatIsStoppedAsItStartsLeavesNothing() throws Exception {
        startWithDocker();
        ContainerId id = start(inDocker(Job.script("sleep 100")));
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> Files.exists(records(id).resolve("wrapper.sh")));

        ports.manager.stop(id, STOPPED);

        assertThat(exitOf(id)).isEqualTo(STOPPED);
        assertThat(engine.docker("ps", "--quiet")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, the kernel killed", "false, beyond the 'PHYSICAL' memory limit"})
    void memoryIsLimitedByTheKernelOrBySampling(boolean byKernel, String words) throws Exception {
        startWithDocker(NM + "resource.memory.enabled=" + byKernel, NM + "container-monitor.interval-ms=50");

        Exit exit = run(inDocker(Job.script(HOG)).memory(32));

        assertThat(exit.status()).as(exit.diagnostics()).isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
        assertThat(exit.diagnostics()).contains(words);
    }

    @Test
    void aCopiedMarkChargesNothingToItsOwner() throws Exception {
        startWithDocker(NM + "container-monitor.interval-ms=50");
        ContainerId owner =
                start(inDocker(Job.script("ulimit -x; echo ready; sleep 100")).memory(32));
        awaitReady(start(Job.script("ulimit -S -x " + awaitReady(owner).get(0) + "; " + HOG + "; :")));

        assertThat(run(inDocker(Job.script(HOG + "; :")).memory(32)).status())
                .isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
        assertThat(ports.manager.status(owner).exit()).isNull();
    }

    @Test
    void aRootNodeRunsItAsNobodyWithoutNewPrivileges() throws Exception {
        FileTrees.permit(home, "rwxr-xr-x");
        startWithDocker("bobbin.nodemanager.container-user=");

        assertThat(output(inDocker(Job.script("cat /proc/self/status")).of("root", 1)))
                .contains("Uid:\t65534", "NoNewPrivs:\t1");
    }

    @Test
    void anEntryPointGetsItsArgumentsAsTextAndIsRetried() throws Exception {
        startWithDocker(NM + "container-retry-minimum-interval-ms=0");
        ContainerId id = start(inDocker(Job.raw("cat,/proc/self/environ $(reboot) 1><LOG_DIR>/stdout"))
                .env(ASK + "RUN_OVERRIDE_DISABLE", "true")
                .env("DOCKER_HOST", "$(a b)")
                .retries(new RetryContext(1, Set.of(), Duration.ZERO, Duration.ZERO)));

        assertThat(exitOf(id).status()).isEqualTo(1);
        assertThat(node.logs(id).get("stdout.txt")).content().contains("DOCKER_HOST=$(a b)", "CONTAINER_ID=" + id);
        assertThat(Files.readAllLines(node.logs(id).get("stderr.txt")))
                .hasSize(2)
                .allMatch(line -> line.contains("$(reboot)") && line.contains("No such file"));
    }

    @Test
    void dockersOwnComplaintIsInTheDiagnostics() throws Exception {
        startWithDocker(SITE + "allowed-container-runtimes=absent");
        Exit exit = run(inDocker(Job.script("true")).env(ASK + "RUNTIME", "absent"));
        assertThat(exit.status()).isEqualTo(125);
        assertThat(exit.diagnostics()).containsIgnoringCase("runtime").contains("absent");
    }

    @Test
    void aContainerThatIsKeptForDebuggingGoesWhenItsNodeNextStarts() throws Exception {
        startWithDocker(SITE + "delayed-removal.allowed=true", NM + "delete.debug-delay-sec=600");
        ContainerId id = start(inDocker(Job.script("true")).env(ASK + "DELAYED_REMOVAL", "true"));
        exitOf(id);
        node.close();

        startWithDocker(NM + "local-dirs=" + home.resolve("neighbour"));
        node.close();
        assertThat(containers()).isEqualTo(id.toString());

        startWithDocker();
        assertThat(containers()).isEmpty();
    }
}
