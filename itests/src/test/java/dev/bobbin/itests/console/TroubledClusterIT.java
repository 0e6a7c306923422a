package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.FakeGpus;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/** The console on separate daemons with access lists, while things fail and change. Only the queue default may use the label big. */
@Soak
@ExtendWith(Rig.class)
class TroubledClusterIT {
    private static final String CAPACITY = "yarn.scheduler.capacity.root.";

    private Cluster cluster;
    private Admin admin;
    private Browser browser;

    @Test
    void tellsWhatIsWrongAndToWhom() throws Exception {
        Command.require("chromium");
        FakeGpus gpus = new FakeGpus();
        gpus.work();
        Map<String, String> settings = new HashMap<>(Map.of(
                "yarn.acl.enable", "true",
                "yarn.admin.acl", "admin",
                "yarn.resource-types", FakeGpus.TYPE,
                "yarn.node-labels.enabled", "true",
                "yarn.resourcemanager.recovery.enabled", "true",
                "yarn.scheduler.configuration.store.class", "memory",
                "yarn.nodemanager.container-monitor.interval-ms", "200"));
        settings.put(CAPACITY + "acl_administer_queue", "admin");
        cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                settings,
                node -> node == 1 ? gpus.settings(Map.of("bobbin.nodemanager.device-isolation", "none")) : Map.of());
        admin = new Admin(cluster);
        try (Browser opened = new Browser(cluster.request("/").build().uri())) {
            browser = opened;
            browser.open("/");
            browser.signIn(admin.token(), "(administrator)");
            ApplicationId failed = aKillForMemoryHasItsCause();
            aGangHasItsExpectedStartAndItsRoom();
            anOutdatedEditIsRefusedAndANewQueueHasNothingOfALabel();
            aFailingDriverAndAStoppedNodeShow(gpus);
            aStrangerSeesNoFiguresAndNoKill();
            assertThat(browser.faults()).isEmpty();

            browser.reset();
            cluster.crash(0);
            await("the ResourceManager")
                    .ignoreExceptions()
                    .until(() -> admin.get("apps/" + failed).has("id"));
            browser.open("/#/apps/" + failed);
            browser.signIn(admin.token(), "(administrator)");
            browser.awaitIn("#failure", "killed for its memory");
        }
    }

    private ApplicationId aKillForMemoryHasItsCause() throws Exception {
        cluster.bobbin("run")
                .args("--resources", "memory-mb=128", "--", "sh", "-c", "(head -c 300M /dev/zero; sleep 600) | tail")
                .exits(1);
        ApplicationId id = cluster.newestApplication();
        browser.open("/#/apps/" + id);
        browser.awaitIn("#failure", "-104: killed for its memory", "128");
        browser.inspect("memory");
        assertThat(cluster.bobbin("containers").args(id).succeeds().stdout())
                .containsPattern("FAILED +-104")
                .contains("The first to fail was", "bobbin logs " + id + " --container");
        return id;
    }

    private void aGangHasItsExpectedStartAndItsRoom() throws Exception {
        admin.use("scheduler", "backfill");
        try (UnmanagedMaster resident = new UnmanagedMaster(cluster)) {
            resident.obtain(4096);
            Program run = cluster.bobbin("run")
                    .args("--gang", "-n", 2, "--resources", "memory-mb=3Gi", "--", "true")
                    .start();
            run.awaitWhileAlive(
                    "its submission", () -> !cluster.newestApplication().equals(resident.id()));
            ApplicationId gang = cluster.newestApplication();
            browser.open("/#/apps/" + gang);
            browser.awaitText("waiting", "Expected start", "Held for it", "6 GiB, 2 vcores on 2 nodes");
            browser.inspect("held");
            cluster.client().killApplication(gang);
        }
        admin.use("scheduler", "capacity");
    }

    private void anOutdatedEditIsRefusedAndANewQueueHasNothingOfALabel() throws Exception {
        admin.send("PUT", "partitions/big", BodyPublishers.noBody());
        admin.send(
                "PUT",
                "nodes/" + cluster.nodeIds().get(1) + "/partition",
                BodyPublishers.ofString("{\"name\": \"big\"}"));
        browser.open("/#/queues");
        browser.push("Edit the queues");
        browser.type("[aria-label='Capacity of root.default']", Keys.chord(Keys.CONTROL, "a"), "60");
        browser.type("[aria-label='Name of a new queue']", "etl");
        browser.type("[aria-label='Capacity of a new queue']", "40");
        browser.type("textarea", CAPACITY + "etl.accessible-node-labels=,");
        browser.inspect("queue-editor");
        browser.push("Preview");
        browser.awaitIn("dialog.question", "root.etl", "no queue →");
        browser.inspect("queue-preview");
        admin.use("ranker", "pack");
        browser.push("Apply");
        browser.awaitText("The preview is outdated");
        assertThat(admin.get("queues").findValuesAsText("path")).doesNotContain("root.etl");
        browser.push("Preview");
        browser.push("Apply");
        browser.awaitText("The queues are changed", "root.etl");

        try (UnmanagedMaster unlabelled = new UnmanagedMaster(cluster, "etl")) {
            unlabelled.obtain(128);
            browser.open("/#/queues?text=etl");
            await("its application")
                    .until(() -> browser.textOf("td[data-heading=Applications]").equals("1"));
            browser.type("select", "big");
            browser.awaitText("none of it");
            browser.reload();
            browser.awaitText("none of it");
            assertThat(browser.textOf("td[data-heading=Applications]")).isEqualTo("0");
            assertThat(cluster.bobbin("queues")
                            .args("--label", "big")
                            .succeeds()
                            .stdout())
                    .containsPattern("root.etl +RUNNING +0 +0 +0 +0 +0/0/0 +0/0/0");
        }
    }

    private void aFailingDriverAndAStoppedNodeShow(FakeGpus gpus) throws Exception {
        String node = "/#/nodes/" + cluster.nodeIds().get(0);
        browser.open(node);
        browser.awaitText("0 of 4", "Stand-in T1", "16 GiB", "temperature 41 °C");
        browser.inspect("gpu-node");
        gpus.fail();
        cluster.daemons().get(2).terminate();
        browser.open("/");
        browser.awaitText("1 with faults", "1 stopped");
        browser.open("/#/nodes");
        browser.awaitIn(".tile.unwell", "stopped");
        browser.inspect("troubled-nodes");
        browser.type("select", "with");
        browser.awaitGone(cluster.nodeIds().get(1));
        browser.reload();
        browser.awaitIn(".tile.troubled", "with faults");
        assertThat(browser.text()).doesNotContain(cluster.nodeIds().get(1));
        browser.open(node);
        browser.awaitIn(".notice.warn", FakeGpus.COMPLAINT);
    }

    private void aStrangerSeesNoFiguresAndNoKill() throws Exception {
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            master.obtain(128);
            String token = admin.tokenOf("mallory");
            browser.reset();
            browser.open("/#/apps");
            browser.signIn(token, "mallory");
            browser.awaitText("You may not view it.");
            browser.push(master.id().toString());
            browser.awaitText("You may not view this application");
            assertThat(browser.text()).doesNotContain("Progress", "Holds", "Kill");
            assertThat(cluster.bobbin("apps")
                            .env("BOBBIN_TOKEN", token)
                            .succeeds()
                            .stdout())
                    .contains("You may not view it.")
                    .doesNotContain("0%");
        }
    }
}
