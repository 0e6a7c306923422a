package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code bobbin check}, which needs no cluster. */
@ExtendWith(Rig.class)
class CheckIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";
    private static final String NM = "yarn.nodemanager.";
    private static final String RM = "yarn.resourcemanager.";

    /** A row of the reference whose default starts with a number. */
    private static final Pattern OF_NUMBERS = Pattern.compile("(?m)^\\|([^|]*)\\| -?[\\d.]+[ ,;]");

    /** These count only under another scheduler, plugin or store than the test has, or would keep Hadoop's libraries from the other checks. */
    private static final String NOT_IN_FORCE =
            ".*(\\.[A-Z]+\\b|scheduler\\.fair\\.|bobbin\\.(plugin|scheduler)\\.|kubernetes|zk-|timeline-service|groups\\.cache).*";

    private static Command check(Map<String, String> site) {
        Path conf = Workspace.folder("check");
        Map<String, String> all = new HashMap<>(site);
        all.put("bobbin.state-dir", conf + "/state");
        Disk.writeSettings(conf.resolve("yarn-site.xml"), all);
        return Distribution.bobbin("check").args("--conf", conf);
    }

    @Test
    void givesExactSharesAndLeavesNoState() {
        Path conf = Workspace.folder("check");
        Disk.writeSettings(
                conf.resolve("yarn-site.xml"),
                Map.of("bobbin.state-dir", conf + "/state", "bobbin.policy.calculator", "dominant"));
        Disk.writeSettings(
                conf.resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues",
                        "a,b",
                        ROOT + "a.capacity",
                        "33.3",
                        ROOT + "b.capacity",
                        "66.7",
                        ROOT + "a.maximum-capacity",
                        "50"));

        Program check = Distribution.bobbin("check")
                .args("--conf", conf, "--total", "memory-mb=4096,vcores=4", "--json")
                .succeeds();

        assertThat(check.json()).isEqualTo(Json.parse("""
                {"queues": [{"path": "root", "guaranteedPercent": 100.0, "maximumPercent": 100.0},
                            {"path": "root.a", "guaranteedPercent": 33.3, "maximumPercent": 50.0},
                            {"path": "root.b", "guaranteedPercent": 66.7, "maximumPercent": 100.0}],
                 "warnings": [], "imports": []}"""));
        assertThat(conf.resolve("state")).doesNotExist();
    }

    /** A part that gains a number and does not show it to the check fails here. */
    @Test
    void namesEveryNumberThatIsNoneAndEveryFileThatIsMissingInOneRun() {
        List<String> numbers = OF_NUMBERS
                .matcher(Disk.read(Workspace.CHECKOUT.resolve("docs/settings.md")))
                .results()
                .flatMap(row ->
                        Pattern.compile("`([^`]+)`").matcher(row.group(1)).results())
                .map(name -> name.group(1))
                .filter(name -> !name.matches(NOT_IN_FORCE))
                .toList();
        Map<String, String> site = new HashMap<>();
        numbers.forEach(name -> site.put(name, "lots"));
        site.putAll(Map.of(
                "hadoop.security.authentication",
                "kerberos",
                RM + "ha.enabled",
                "true",
                RM + "ha.rm-ids",
                "a,b",
                RM + "hostname.a",
                "127.0.0.1",
                RM + "hostname.b",
                "127.0.0.2",
                RM + "cluster-id",
                "test",
                "hadoop.zk.address",
                "127.0.0.1:1",
                NM + "resource.detect-hardware-capabilities",
                "true",
                "yarn.log-aggregation-enable",
                "true"));
        site.putAll(Map.of(
                NM + "container-log-monitor.enable", "true",
                NM + "runtime.linux.allowed-runtimes", "default,docker",
                NM + "resource-plugins", "yarn.io/fpga",
                NM + "node-labels.provider", "script",
                NM + "node-labels.provider.script.path", "/bin/true",
                NM + "node-attributes.provider", "script",
                NM + "node-attributes.provider.script.path", "/bin/true"));
        site.putAll(Map.of(
                RM + "nodes.include-path", "absent-hosts",
                RM + "principal", "yarn/_HOST@EXAMPLE.COM",
                RM + "keytab", "absent-keytab",
                NM + "aux-services", "mapreduce_shuffle,spark_shuffle",
                NM + "aux-services.spark_shuffle.class", "com.example.AbsentShuffle",
                RM + "admin.address.a", "127.0.0.1:8032",
                ROOT + "default.capacity", "most"));
        Path realm = Disk.write(
                Workspace.folder("realm").resolve("krb5.conf"), "[libdefaults]\ndefault_realm = EXAMPLE.COM\n");

        String said = check(site)
                .env("JDK_JAVA_OPTIONS", "-Djava.security.krb5.conf='" + realm + "'")
                .start()
                .exits(1)
                .stderr();

        assertThat(numbers)
                .hasSizeGreaterThan(100)
                .filteredOn(name -> !said.contains(" " + name + ": "))
                .isEmpty();
        assertThat(said)
                .contains(
                        "absent-hosts",
                        "absent-keytab",
                        "Kerberos needs yarn.nodemanager.principal",
                        "spark_shuffle needs the class")
                .contains("both listen on 127.0.0.1:8032", "most")
                .doesNotContain("mapreduce_shuffle");
    }

    @Test
    void passesWhatHadoopStartsWithAndSaysWhatIsOdd() {
        Program check = check(Map.of(
                        "yarn.acl.enable",
                        "0",
                        "yarn.am.liveness-monitor.expiry-interval-ms",
                        "15m",
                        RM + "nodes.exclude-path",
                        "absent-hosts",
                        NM + "health-checker.script.path",
                        "absent-script",
                        NM + "log-aggregation.policy.class",
                        "com.example.Policy",
                        NM + "aux-services",
                        "timeline_collector,spark_shuffle",
                        NM + "aux-services.timeline_collector.class",
                        "org.apache.hadoop.yarn.server.timelineservice.collector.PerNodeTimelineCollectorsAuxService",
                        NM + "resource.memory-mb",
                        "512",
                        NM + "local-dirs",
                        "/dev/null/local",
                        "yarn.router.bind-host",
                        "0.0.0.0"))
                .args("--settings")
                .succeeds();

        assertThat(check.stderr())
                .contains("so it counts as false", "so no host is excluded", "absent-script is not an executable file")
                .contains(
                        "com.example.Policy",
                        "timeline_collector",
                        "less than the minimum allocation",
                        "cannot use /dev/null/local")
                .contains("A nodemanager would not start on this machine: The auxiliary service spark_shuffle")
                .contains("CPU is not scheduled under the calculator memory");
        assertThat(check.stdout())
                .containsPattern("yarn.acl.enable +honoured")
                .containsPattern("yarn.router.bind-host +needless +It is for federation");
    }
}
