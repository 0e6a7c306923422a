package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.PluginBundles;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.jobs.Widgets;
import dev.bobbin.itests.jobs.Widgets.Flaw;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jars are signed with the JDK's own tools. The ResourceManager trusts two signers, and its node one of them. */
@ExtendWith(Rig.class)
class SignedPluginsIT {
    private static final String TRUSTED = "bobbin.trusted-signers";

    private final Path folder = Workspace.folder("signers");

    @Test
    @Soak
    void eachDaemonRunsOnlyIntactJarsOfThoseWhomItTrusts() throws Exception {
        tool("keytool", "-genkeypair", "-alias", "vendor", "-keyalg", "EC", "-dname", "CN=vendor");
        tool("keytool", "-genkeypair", "-alias", "lab", "-keyalg", "EC", "-dname", "CN=lab");
        Path scheduler = signed("lab", SchedulerBundles.of(LastNodeScheduler.class, "1.0.0"));
        Path driver = signed("vendor", PluginBundles.widgets("1.0.0", Flaw.NONE));
        Path dropped = Workspace.folder("dropped");
        try (Cluster cluster = Cluster.ofOneNode(
                Map.of(
                        TRUSTED,
                        fingerprint(driver) + "\n" + fingerprint(scheduler),
                        "yarn.resource-types",
                        Widgets.TYPE,
                        "bobbin.rollout.watch-ms",
                        "1000",
                        "bobbin.plugin-dirs",
                        dropped.toString()),
                Map.of(
                        TRUSTED,
                        fingerprint(driver),
                        Widgets.JOURNAL,
                        Disk.write(folder.resolve("journal"), "").toString()))) {
            assertThat(cluster.bobbin("plugin install")
                            .args(altered(scheduler))
                            .exits(1)
                            .stderr())
                    .contains("altered after it was signed: extra.txt has been added");
            assertThat(cluster.bobbin("plugin install")
                            .args(altered(driver), "--nodes", "all")
                            .exits(1)
                            .stderr())
                    .contains("altered after it was signed");

            cluster.bobbin("plugin install").args(scheduler).succeeds();
            cluster.bobbin("plugin install").args(driver, "--nodes", "all").succeeds();
            assertThat(cluster.bobbin("plugin list").succeeds().stdout())
                    .containsPattern("last-node .*CN=lab +" + sha256(scheduler));
            assertThat(cluster.bobbin("plugin list")
                            .args("--nodes", "all")
                            .succeeds()
                            .stdout())
                    .containsPattern("widgets .*CN=vendor +" + sha256(driver));
            assertThat(cluster.bobbin("policy history").succeeds().stdout())
                    .containsPattern("install .*last-node.*CN=lab +" + sha256(scheduler))
                    .containsPattern("install .*widgets.*CN=vendor +" + sha256(driver));

            Path upgrade = signed("lab", PluginBundles.widgets("2.0.0", Flaw.NONE));
            assertThat(cluster.bobbin("plugin install")
                            .args(upgrade, "--nodes", "all")
                            .exits(1)
                            .stdout())
                    .containsPattern("FAILED .*signed by CN=lab");

            Files.copy(PluginBundles.widgets("3.0.0", Flaw.NONE), dropped.resolve("unsigned.jar"));
            for (Program daemon : cluster.daemons()) {
                daemon.awaitWhileAlive("a refusal", () -> daemon.stderr().contains("is not signed"));
            }
            assertThat(Disk.read(folder.resolve("journal"))).contains("1.0.0").doesNotContain("2.0.0", "3.0.0");
        }
    }

    private Path signed(String signer, Path jar) {
        Path signed = folder.resolve(signer + "-" + jar.getFileName());
        tool("jarsigner", "-signedjar", signed, jar, signer);
        return signed;
    }

    private Path altered(Path jar) throws Exception {
        Path copy = Files.copy(jar, folder.resolve("altered-" + jar.getFileName()));
        try (FileSystem files = FileSystems.newFileSystem(copy)) {
            Files.writeString(files.getPath("extra.txt"), "more");
        }
        return copy;
    }

    /** The whole line, as an operator would paste it. */
    private static String fingerprint(Path jar) {
        return new Command("keytool", Stock.JAVA.resolveSibling("keytool"))
                .args("-printcert", "-jarfile", jar)
                .succeeds()
                .stdout()
                .lines()
                .filter(line -> line.contains("SHA256:"))
                .findFirst()
                .orElseThrow();
    }

    private static String sha256(Path jar) {
        return new Command("sha256sum", "sha256sum")
                .args(jar)
                .succeeds()
                .stdout()
                .substring(0, 16);
    }

    private void tool(String name, Object... arguments) {
        new Command(name, Stock.JAVA.resolveSibling(name))
                .args("-keystore", folder.resolve("keys.p12"), "-storepass", "changeit")
                .args(arguments)
                .succeeds();
    }
}
