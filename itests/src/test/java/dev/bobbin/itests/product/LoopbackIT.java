package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Whom the ports serve while they are on loopback, and which version of IP they listen on. */
@ExtendWith(Rig.class)
class LoopbackIT {
    private static final String SETTING = "bobbin.loopback.allowed-users";

    private final Cluster cluster;

    LoopbackIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void noPortOfALocalClusterServesAnotherAccount() {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can become another user");
        List<Integer> shuffles =
                cluster.nodeIds().stream().map(id -> port(id) + 3).toList();
        List<String> addresses = listening(cluster.daemons().get(0));
        assertThat(addresses).as("the manager's, the proxy's and the nodes'").hasSizeGreaterThanOrEqualTo(12);

        for (String address : addresses) {
            int port = port(address);
            String reply = get(port, "localhost")
                    .under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                    .start()
                    .exits(0)
                    .stdout();

            if (shuffles.contains(port)) {
                assertThat(reply).as(address).isEmpty();
                assertThat(get(port, "localhost").succeeds().stdout()).startsWith("HTTP/");
            } else {
                assertThat(reply).as(address).contains("uid 65534 is not served", SETTING);
            }
        }
    }

    @Test
    void aLocalClustersLogsAndStateAreItsOwners() throws IOException {
        for (String name : List.of("state", "tmp", "app-logs", "bobbin.log", "node1/local/.local-dirs.lock")) {
            assertThat(PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(cluster.conf().resolveSibling(name))))
                    .as(name)
                    .endsWith("------");
        }
    }

    @Test
    void aWebPortAnswersToLoopbacksNamesOnAnyPortAndToNoOther() {
        int manager = cluster.request("/").build().uri().getPort();
        for (int port : List.of(manager, port(cluster.nodeIds().get(0)) + 2)) {
            for (String host : List.of("localhost:9999", "LOCALHOST.", "127.0.0.1", "[::1]:80")) {
                assertThat(get(port, host).succeeds().stdout()).as(host).startsWith("HTTP/1.1 200");
            }
            for (String host : List.of("example.com:" + port, "localhost.example.com", "127.0.0.1.example.com")) {
                assertThat(get(port, host).succeeds().stdout())
                        .startsWith("HTTP/1.1 403")
                        .contains("bobbin.loopback.allowed-hosts");
            }
        }
    }

    @Soak
    @Test
    void aManagerOnIpv6RunsWorkOnANodeThatKeepsToIpv4(@TempDir Path home) throws IOException {
        assumeTrue(
                NetworkInterface.networkInterfaces()
                        .allMatch(card -> card.getName().equals("lo")),
                "0.0.0.0 would reach beyond loopback");
        assumeTrue(Disk.read(Path.of("/proc/net/if_inet6")).contains(" lo"), "this machine has no IPv6");
        int base = Ports.block();
        Map<String, String> settings = new HashMap<>(Map.of(
                "bobbin.state-dir", home + "/state",
                "bobbin.nodemanager.container-user", "nodemanager",
                "hadoop.tmp.dir", home + "/tmp",
                "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100",
                "yarn.nodemanager.hostname", "localhost",
                "yarn.nodemanager.bind-host", "0.0.0.0",
                "yarn.nodemanager.webapp.address", "localhost:" + (base + 12),
                "yarn.nodemanager.aux-services", "mapreduce_shuffle",
                "yarn.nodemanager.aux-services.mapreduce_shuffle.class", "org.apache.hadoop.mapred.ShuffleHandler",
                "mapreduce.shuffle.port", "" + (base + 13)));
        List<String> servers = List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.");
        servers.forEach(server -> settings.put(
                "yarn.resourcemanager." + server + "address", "[::1]:" + (base + servers.indexOf(server))));
        Disk.writeSettings(home.resolve("yarn-site.xml"), settings);
        Program manager =
                Distribution.bobbin("resourcemanager").args("--conf", home).start();
        Program node = Distribution.bobbin("nodemanager").args("--conf", home).start();
        node.awaitWhileAlive("the node", () -> node.stderr().contains("Registered"));

        assertThat(Distribution.bobbin("run")
                        .args("--conf", home, "--", "echo", "over IPv6")
                        .succeeds()
                        .stdout())
                .contains("over IPv6");
        assertThat(listening(manager)).hasSizeGreaterThan(5).allMatch(address -> address.startsWith("[::1]:"));
        assertThat(listening(node)).hasSize(3).allMatch(address -> address.matches("(\\[::ffff:)?0.0.0.0]?:\\d+"));
        node.terminate();
        node.exits(0);
        manager.terminate();
        manager.exits(0);
    }

    /** Sends a request, and prints what comes back at once. An RPC port does not hang up on a caller whom it refuses. */
    private static Command get(int port, String host) {
        return new Command("get", "bash")
                .args(
                        "-c",
                        "exec 3<>/dev/tcp/127.0.0.1/$0; trap '' PIPE;"
                                + " printf 'GET /routes HTTP/1.1\\r\\nHost: %s\\r\\n\\r\\n' \"$1\" >&3;"
                                + " dd bs=64k count=1 status=none <&3 | tr -cd '[:print:]'",
                        port,
                        host);
    }

    private static List<String> listening(Program daemon) {
        return new Command("ss", Command.require("ss"))
                .args("-Hltnp")
                .succeeds()
                .stdout()
                .lines()
                .filter(line -> line.contains("pid=" + daemon.handle().pid() + ","))
                .map(line -> line.split("\\s+", -1)[3])
                .toList();
    }

    private static int port(String address) {
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }
}
