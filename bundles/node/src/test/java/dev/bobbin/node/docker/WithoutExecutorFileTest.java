package dev.bobbin.node.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.cgroup.CgroupLimits;
import dev.bobbin.node.device.DeviceGrant;
import dev.bobbin.node.launch.ContainerSetup;
import dev.bobbin.node.launch.Workspace;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LogRules;
import dev.bobbin.node.port.Program;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.port.Submitter;
import dev.bobbin.node.process.UnixAccount;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Docker is told on a node that has no {@code container-executor.cfg}. */
class WithoutExecutorFileTest {
    private static final String IMAGE = DockerRequest.PREFIX + "IMAGE";
    private static final String NO_NEW_PRIVILEGES = "--security-opt=no-new-privileges";

    @TempDir
    Path folder;

    private List<String> options(Map<String, String> environment) throws IOException {
        SiteRules site = new SiteRules(Settings.of(Map.of(
                SiteRules.PREFIX + "image-name",
                "acme/trainer:1",
                SiteRules.PREFIX + "default-ro-mounts",
                folder + ":/data")));
        Bytes none = new Bytes(new byte[0]);
        LogRules.Filter all = new LogRules.Filter("", "");
        Launch launch = new Launch(
                new ContainerId(new AttemptId(new ApplicationId(1, 1), 1), 1),
                none,
                new Submitter("ada", none),
                Resources.of(1024, 1),
                ExtendedResources.NONE,
                false,
                new Program(List.of("serve"), environment, Map.of(), RetryContext.NEVER),
                Map.of(),
                new LogRules(all, all, "", "", Map.of()));
        return new RunCommands(site, Optional.empty())
                .of(
                        DockerRequest.of(environment),
                        launch,
                        new UnixAccount("ada", 1000, List.of(1000L), false),
                        new ContainerSetup(
                                new Workspace(folder, folder, folder), Map.of(), Map.of(), List.of(folder), List.of()),
                        DeviceGrant.NONE,
                        new CgroupLimits(Optional.empty(), Optional.empty()))
                .options();
    }

    @Test
    void theOperatorsImageGetsTheNodesFilesAndNoNewPrivileges() throws IOException {
        assertThat(options(Map.of())).contains(NO_NEW_PRIVILEGES).anyMatch(option -> option.startsWith("--mount="));
    }

    @Test
    void anotherImageCannotHaveThem() {
        assertThatIOException()
                .isThrownBy(() -> options(Map.of(IMAGE, "acme/trainer:2")))
                .withMessageContainingAll("acme/trainer:2", "docker.trusted.registries", "no such file");
    }

    @Test
    void itRunsItsEntryPointWithNothing() throws IOException {
        assertThat(options(Map.of(IMAGE, "stranger/server", DockerRequest.PREFIX + "RUN_OVERRIDE_DISABLE", "true")))
                .containsExactly(
                        "--user=1000:1000", "--group-add=1000", NO_NEW_PRIVILEGES, "--cap-drop=ALL", "--network=host");
    }
}
