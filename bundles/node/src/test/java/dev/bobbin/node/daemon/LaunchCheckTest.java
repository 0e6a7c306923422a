package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.node.disk.Disks;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.process.UnixAccount;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LaunchCheckTest extends NodeFixture {
    private static final String SWITCHING = "bobbin.nodemanager.container-user=";

    @Test
    void aFaultOfEveryLaunchBlamesNoDiskAndEndsWithItsCause() throws Exception {
        AtomicReference<Optional<String>> answer = new AtomicReference<>(Optional.of("no setpriv"));
        try (Disks disks = new Disks(configuration(), false)) {
            disks.check();
            LaunchCheck check = new LaunchCheck(directories -> answer.get(), disks);
            check.check();
            assertThat(check.fault()).hasValue("no setpriv");
            assertThat(disks.health().report()).isEmpty();

            answer.set(Optional.empty());
            check.check();
            assertThat(check.fault()).isEmpty();
        }
    }

    @Test
    void aNodeThatCannotStartAContainerIsUnhealthyAndRefusesIt() throws Exception {
        assumeTrue(UnixAccount.current().isRoot(), "Only root can change users");
        startNode(SWITCHING, NM + "linux-container-executor.nonsecure-mode.local-user=no-such-account");

        assertThat(node.status().isHealthy()).isFalse();
        assertThat(ports.registrations.get(0).health().healthy()).isFalse();
        assertThatThrownBy(() -> start(Job.script("true"))).hasMessageContaining("no-such-account has no account");
    }

    @Test
    void aNodeIsUnhealthyUntilContainersCanReachOneOfItsDirectories() throws Exception {
        assumeTrue(UnixAccount.current().isRoot(), "Only root can change users");
        FileTrees.permit(home, "rwx------");
        Path closed = FileTrees.create(home.resolve("closed"), "rwx------").resolve("local");
        startNode(SWITCHING, NM + "local-dirs=" + closed + "," + local());
        assertThat(ports.registrations.get(0).health().healthy()).isFalse();
        assertThat(node.status().healthReport()).contains(local() + " cannot be entered");

        FileTrees.permit(home, "rwxr-xr-x");

        await().until(() -> node.status().isHealthy());
        assertThat(node.status().healthReport()).startsWith("1/2 local-dirs are bad: " + closed + " cannot be entered");
        assertThat(output(Job.script("echo $LOCAL_DIRS")))
                .isEqualTo(applicationDirectory().toString());
    }
}
