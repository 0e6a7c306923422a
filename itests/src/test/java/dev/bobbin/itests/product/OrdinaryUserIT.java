package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.itests.rig.Cgroups;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A node that is not root's, with and without the rights that device isolation takes. Its one device is /dev/full. */
@ExtendWith(Rig.class)
@Soak
class OrdinaryUserIT {
    private static final String NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups";
    private static final String TYPE = "example.com/full";

    @TempDir
    Path home;

    private Program cluster;

    @BeforeEach
    void install() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can become another user");
        assumeTrue(
                shell(NOBODY + " test -x \"$JAVA_HOME/bin/java\"").start().status() == 0, "nobody cannot run this JVM");
        Disk.writeSettings(
                home.resolve("conf/yarn-site.xml"),
                Map.of(
                        "yarn.resource-types",
                        TYPE,
                        "bobbin.nodemanager.generic-devices." + TYPE + ".files",
                        "/dev/full",
                        "yarn.nodemanager.resource.memory.enabled",
                        "true"));
        shell("cp -a \"$0\" \"$1/bobbin\" && chown -R 65534 \"$1\"")
                .args(Distribution.HOME, home)
                .succeeds();
    }

    private static Command shell(String script) {
        return new Command("shell", "sh")
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("BOBBIN_OPTS", String.join(" ", Stock.QUICK_JVM))
                .args("-ec", script);
    }

    /** The script ends in a command that runs its arguments. */
    private void startWith(String script) {
        cluster = shell("cd \"$0\"; " + script + " bobbin/bin/bobbin local --dir . --nodes 1 --base-port $1")
                .args(home, Ports.block())
                .start();
        cluster.awaitWhileAlive("the cluster", () -> cluster.stdout().contains("Bobbin is up"));
    }

    private void stop() {
        if (cluster != null) {
            cluster.terminate();
            cluster.exits(0);
        }
    }

    private String bobbin(String command, Object... arguments) {
        return Distribution.bobbin(command)
                .args("--conf", home.resolve("conf"))
                .args(arguments)
                .succeeds()
                .stdout();
    }

    @Test
    void withoutRightsItRunsOtherWorkAndSaysWhatItLacks() {
        startWith("exec " + NOBODY);

        assertThat(bobbin("run", "--", "sh", "-c", "echo uid=$(id -u)")).contains("uid=65534");
        assertThat(bobbin("nodes")).contains(" none ", "1 of " + TYPE + " withheld", "no device isolation");
        assertThat(home.resolve("bobbin.log")).content().contains("The kernel does not limit memory");
        stop();
    }

    /** As under a systemd unit with Delegate=yes and AmbientCapabilities=CAP_SYS_ADMIN. */
    @Test
    void withACgroupAndACapabilityItIsolatesAndKeepsTheCapabilityToItself() throws IOException {
        Optional<Path> unified = Cgroups.ownOnVersion2();
        assumeTrue(unified.isPresent(), "cgroup v2 is not mounted for writing");
        Disk.writeSettings(home.resolve("conf/node-resources.xml"), Map.of("bobbin.nodemanager.cgroups", "v2"));
        Path group = Files.createTempDirectory(unified.get(), "bobbin-test-");
        try {
            startWith(
                    "chown -R 65534 %s; echo $$ >%1$s/cgroup.procs; exec %s --inh-caps=+sys_admin --ambient-caps=+sys_admin"
                            .formatted(group, NOBODY));

            String probe = "grep CapEff /proc/self/status; LC_ALL=C head -c0 /dev/full 2>&1 && echo opened; true";
            assertThat(bobbin("run", "--", "sh", "-c", probe))
                    .containsPattern("CapEff:\\s+0{16}")
                    .contains("not permitted");
            assertThat(bobbin("run", "--resources", TYPE + "=1", "--", "sh", "-c", probe))
                    .contains("opened");
        } finally {
            stop();
            shell("find \"$0\" -type d -delete").args(group).succeeds();
        }
    }
}
