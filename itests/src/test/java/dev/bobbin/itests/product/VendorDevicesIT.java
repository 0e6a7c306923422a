package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.VendorJar;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A node with an FPGA board, a vendor's jar for Hadoop, and devices that only its settings describe. */
@ExtendWith(Rig.class)
class VendorDevicesIT {
    private static final String FPGA = "yarn.io/fpga";
    private static final String TPU = "example.com/tpu";
    private static final Path FOLDER = Workspace.folder("devices");
    private static final Path JAR = FOLDER.resolve("cards.jar");

    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        Files.copy(VendorJar.build("v1"), JAR);
        Disk.write(FOLDER.resolve("acl0"), "");
        Path aocl = script("aocl", """
    if [ "$1" = diagnose ]; then printf -- '--- acl0 ---\\nacl0 Passed Example (acl0)\\nDIAGNOSTIC_PASSED\\n'; exit; fi
    if grep -q bad "$3"; then echo "CRC mismatch" >&2; exit 3; fi
    echo "$2" >>"%s/programmed"
    """.formatted(FOLDER));
        Map<String, String> devices = Map.of(
                "bobbin.nodemanager.device-isolation",
                "none",
                "bobbin.nodemanager.device-check-interval-ms",
                "300",
                "bobbin.nodemanager.device-folder",
                FOLDER.toString(),
                "yarn.nodemanager.resource-plugins",
                FPGA,
                "yarn.nodemanager.resource-plugins.fpga.path-to-discovery-executables",
                aocl.toString(),
                "yarn.nodemanager.pluggable-device-framework.enabled",
                "true",
                "yarn.nodemanager.pluggable-device-framework.device-classes",
                VendorJar.CLASS,
                "bobbin.nodemanager.hadoop-adapter.classpath",
                JAR.toString(),
                "bobbin.nodemanager.generic-devices." + TPU + ".script",
                script("tpus", "echo tpu0").toString());
        List<String> types = List.of(FPGA, TPU, VendorJar.TYPE);
        cluster = Cluster.ofOneNode(Map.of("yarn.resource-types", String.join(",", types)), devices);
        Nodes nodes = new Nodes(cluster);
        types.forEach(type -> nodes.awaitCapacity(1, type, type.equals(VendorJar.TYPE) ? 2 : 1));
    }

    private static Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                Disk.write(FOLDER.resolve(name), "#!/bin/sh\n" + body), PosixFilePermissions.fromString("rwx------"));
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(cluster).forEach(Cluster::close);
    }

    private static Command printing(String variable, String type, Object... options) {
        return cluster.bobbin("run")
                .args("--resources", type + "=1")
                .args(options)
                .args("--", "printenv", variable);
    }

    private static Command withBitstream(String content) {
        Path file = Disk.write(Workspace.folder("bitstream").resolve("gzip.aocx"), content);
        return printing("BOBBIN_FPGA_DEVICES", FPGA, "--env", "REQUESTED_FPGA_IP_ID=gzip", "--file", file);
    }

    @Soak
    @Test
    void aBoardIsProgrammedOnceAndAFailureFailsTheContainer() {
        assertThat(withBitstream("good").succeeds().stdout()).contains("acl0");
        withBitstream("good").succeeds();
        assertThat(Disk.read(FOLDER.resolve("programmed")).lines()).containsExactly("acl0");
        assertThat(withBitstream("bad").exits(1).stderr()).contains("CRC mismatch");
    }

    @Test
    void aJarForHadoopRunsUnchangedAndIsReplacedLive() throws IOException {
        assertThat(printing("CARD", VendorJar.TYPE).succeeds().stdout()).contains("card 1 from v1");
        Files.copy(VendorJar.build("v2"), JAR, REPLACE_EXISTING);
        await("the new version")
                .until(() ->
                        printing("CARD", VendorJar.TYPE).succeeds().stdout().contains("from v2"));
    }

    @Test
    void aScriptIsEnoughForANewKindOfDevice() {
        assertThat(printing("BOBBIN_DEVICES_EXAMPLE_COM_TPU", TPU).succeeds().stdout())
                .contains("tpu0");
    }
}
