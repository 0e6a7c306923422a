package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The words of {@code docker run}, as a script in Docker's place hears them, and what is refused before that. */
class DockerCommandTest extends NodeFixture {
    private static final String SITE = NM + "runtime.linux.docker.";
    private static final String ASK = "YARN_CONTAINER_RUNTIME_DOCKER_";

    private final Cards cards = new Cards();

    private Path heard() {
        return home.resolve("heard");
    }

    /** The lines come first in the section, so they win over the usual ones. */
    private void startWithFile(String lines, String... settings) throws IOException {
        Path docker = Files.writeString(home.resolve("docker"), """
                #!/bin/sh
                [ "$1" != run ] || printf '%%s\\n' "$@" >'%s'
                """.formatted(heard()));
        Files.createDirectories(home.resolve("data"));
        Files.writeString(
                Files.createDirectories(home.resolve("conf")).resolve("container-executor.cfg"),
                """
                [gpu]
                module.enabled=true
                [docker]
                %s
                module.enabled=true
                docker.binary=%s
                docker.trusted.registries=acme
                docker.allowed.networks=host,bridge
                docker.allowed.capabilities=CHOWN,KILL
                docker.allowed.devices=regex:^/dev/(full|zero)$
                docker.allowed.ro-mounts=%3$s/data
                docker.allowed.rw-mounts=%3$s/local,%3$s/logs
                """.formatted(lines, FileTrees.permit(docker, "rwx------"), home));
        cards.add(Path.of("/dev/full"));
        cards.add(Path.of("/dev/zero"));
        plugins = cards.catalogue();
        startNode(Stream.concat(
                        Stream.of(
                                Cards.DECLARATION,
                                "bobbin.nodemanager.cgroups=none",
                                "bobbin.nodemanager.device-isolation=none",
                                NM + "runtime.linux.allowed-runtimes=docker",
                                NM + "runtime.linux.type=docker",
                                SITE + "image-name=acme/trainer:1.2",
                                SITE + "enable-userremapping.allowed=false",
                                SITE + "capabilities=CHOWN,KILL"),
                        Stream.of(settings))
                .toArray(String[]::new));
    }

    /** Without what differs from run to run. */
    private List<String> wordsOf(Job job) throws Exception {
        ContainerId id = start(job);
        assertThat(exitOf(id)).isEqualTo(new Exit(0, ""));
        return Files.readString(heard())
                .replace(home.toString(), "HOME")
                .replace(id.toString(), "ID")
                .replace(Job.APPLICATION.toString(), "APP")
                .replace("--user=" + System.getProperty("user.name"), "--user=USER")
                .replaceFirst("bobbin-\\p{XDigit}{12}", "NODE")
                .replaceFirst("locks=\\d{18}", "locks=MARK")
                .lines()
                .toList();
    }

    @Test
    void aDevicesEditsBecomeOptionsWithinTheFilesRules() throws Exception {
        startWithFile("");
        cards.edits = ContainerEdits.NONE
                .withFiles(List.of(new ContainerEdits.DeviceFile(Path.of("/dev/full"), Path.of("/dev/card"))))
                .withGroups(List.of(44L))
                .withCdiNames(List.of("example.com/card=0"));

        assertThat(wordsOf(Job.script("true").with(Cards.GPU, 1)))
                .filteredOn(word -> word.matches("--(device|group-add)=.*"))
                .containsExactly("--device=/dev/full:/dev/card", "--device=example.com/card=0", "--group-add=44");

        cards.edits = ContainerEdits.NONE.withFiles(
                List.of(new ContainerEdits.DeviceFile(Path.of("/dev/null"), Path.of("/dev/full"))));
        assertThat(run(Job.script("true").with(Cards.GPU, 1)).diagnostics())
                .contains("/dev/null", "docker.allowed.devices");
    }

    @Test
    void aContainerGetsItsDeviceItsLimitsAndWhatItAskedFor() throws Exception {
        startWithFile(
                "docker.no-new-privileges.enabled=1",
                NM + "resource.memory.enabled=true",
                NM + "resource.cpu.enabled=true");

        Job job = Job.script("true")
                .with(Cards.GPU, 1)
                .memory(1000)
                .env(ASK + "CONTAINER_NETWORK", "bridge")
                .env(ASK + "CONTAINER_HOSTNAME", "worker-1")
                .env(ASK + "PORTS_MAPPING", "127.0.0.1:8080:80, :22")
                .env(ASK + "MOUNTS", home + "/data:/in put:ro")
                .env(ASK + "TMPFS_MOUNTS", "/run");

        assertThat(wordsOf(job)).containsExactlyElementsOf("""
                run
                --name=ID
                --label=dev.bobbin.node=NODE
                --sig-proxy=false
                --ulimit=locks=MARK
                --env-file=HOME/recovery/bobbin-containers/ID/docker.env
                --user=USER
                --security-opt=no-new-privileges
                --cap-drop=ALL
                --cap-add=CHOWN
                --cap-add=KILL
                --network=bridge
                --hostname=worker-1
                --publish=127.0.0.1:8080:80
                --publish=:22
                --mount=type=bind,"source=HOME/local/usercache/ada/appcache/APP","target=HOME/local/usercache/ada/appcache/APP"
                --mount=type=bind,"source=HOME/logs/APP/ID","target=HOME/logs/APP/ID"
                --mount=type=bind,"source=HOME/data","target=/in put",readonly
                --tmpfs=/run
                --device=/dev/full
                --memory=1048576000
                --memory-reservation=943718400
                --memory-swap=1048576000
                --cpu-shares=1024
                --init
                --workdir=HOME/local/usercache/ada/appcache/APP/ID
                --
                acme/trainer:1.2
                bash
                HOME/local/usercache/ada/appcache/APP/ID/launch_container.sh
                """.lines().toList());
    }

    @Test
    void anImageThatIsNotTrustedRunsItsEntryPointWithNothingOfTheNodes() throws Exception {
        startWithFile("");

        List<String> words = wordsOf(Job.raw("serve,--privileged")
                .env(ASK + "IMAGE", "acme.example/other")
                .env(ASK + "RUN_OVERRIDE_DISABLE", "true"));

        assertThat(words)
                .endsWith(
                        "--user=USER",
                        "--cap-drop=ALL",
                        "--network=host",
                        "--",
                        "acme.example/other",
                        "serve",
                        "--privileged");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            module.enabled=false | | | Docker is not allowed by module.enabled
            docker.allowed.devices=/dev/zero | | | /dev/full is not allowed by docker.allowed.devices
            docker.allowed.capabilities=KILL | | | capability 'CHOWN' is not allowed by docker.allowed.capabilities
            docker.allowed.rw-mounts=HOME/logs | | | for writing is not allowed by docker.allowed.rw-mounts
            docker.allowed.rw-mounts=HOME | MOUNTS | HOME/conf:/c | because it holds HOME/conf/container-executor.cfg
            | MOUNTS | HOME/data:/d:rw | HOME/data for writing is not allowed by docker.allowed.rw-mounts
            | MOUNTS | HOME/data/../conf:/d:ro | HOME/conf is not allowed by docker.allowed.ro-mounts
            | MOUNTS | HOME/data | is not source:/target
            | IMAGE | stranger/trainer | is not allowed by docker.trusted.registries
            | IMAGE | --privileged | is not an image's name
            | CONTAINER_NETWORK | none | network 'none' is not allowed by docker.allowed.networks
            | CONTAINER_NETWORK | overlay | is not allowed by yarn.nodemanager.runtime.linux.docker.allowed-container-networks
            | RUNTIME | runc | runtime 'runc' is not allowed by docker.allowed.runtimes
            | SERVICE_MODE | true | is not allowed by docker.service-mode.enabled
            | CONTAINER_PID_NAMESPACE | host | host-pid-namespace.allowed
            | RUN_PRIVILEGED_CONTAINER | true | privileged-containers.allowed
            """)
    void whatIsNotAllowedNeverReachesDocker(String line, String variable, String value, String cause) throws Exception {
        startWithFile(line == null ? "" : atHome(line));
        Job job = Job.script("true").with(Cards.GPU, 1);

        Exit exit = run(variable == null ? job : job.env(ASK + variable, atHome(value)));

        assertThat(exit.diagnostics()).contains(atHome(cause));
        assertThat(heard()).doesNotExist();
    }

    private String atHome(String text) {
        return text.replace("HOME", home.toString());
    }
}
