package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.FlakyScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What policies do and what is done to them, as the console and the command line tell it. */
@Soak
@ExtendWith(Rig.class)
class BusyPoliciesIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";
    private static final String PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.";
    private static final int EVENTS_KEPT = 2000;

    private Cluster cluster;
    private Admin admin;
    private Browser browser;

    @Test
    void tellsOfPreemptionsPreviewsAndALongHistory() throws Exception {
        Command.require("chromium");
        cluster = Cluster.ofOneNode(Map.of(
                "yarn.resourcemanager.scheduler.monitor.enable",
                "true",
                PREEMPTION + "monitoring_interval",
                "1000",
                PREEMPTION + "max_wait_before_kill",
                "1000"));
        admin = new Admin(cluster);
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues", "default,other",
                        ROOT + "default.capacity", "50",
                        ROOT + "default.user-limit-factor", "2",
                        ROOT + "other.capacity", "50"));
        admin.refresh();
        try (Browser opened = new Browser(cluster.request("/").build().uri())) {
            browser = opened;
            browser.open("/");
            browser.signIn(admin.token(), "(administrator)");
            aPreemptedContainerLeadsToWhoTookItsRoom();
            aSwapNeedsACurrentRevisionAndEndsItsShadow();
            aDryRunOfAnUpgradeKeepsNothing();
            aHistoryThatIsCutShortSaysSo();
            assertThat(browser.faults()).isEmpty();
        }
    }

    private void aPreemptedContainerLeadsToWhoTookItsRoom() throws Exception {
        try (UnmanagedMaster borrower = new UnmanagedMaster(cluster);
                UnmanagedMaster owner = new UnmanagedMaster(cluster, "other")) {
            for (int each = 0; each < 4; each++) {
                Container container = borrower.obtain(1024);
                borrower.start(container, "sleep 600");
            }
            owner.obtain(1024);
            await("the victim's end").until(() -> {
                borrower.heartbeat();
                return !borrower.ended().isEmpty();
            });
            String victim = borrower.ended().iterator().next().toString();

            browser.open("/#/apps/" + borrower.id());
            browser.awaitIn(
                    "[data-key^=Ended] tbody", victim, "preempted", "-102", "room for " + owner.id(), "root.other");
            assertThat(browser.textOf("#failure")).isEmpty();
            browser.inspect("preempted");
            assertThat(cluster.bobbin("containers")
                            .args(borrower.id())
                            .succeeds()
                            .stdout())
                    .containsPattern(victim + ".* PREEMPTED +-102 .*" + owner.id());
            browser.push(owner.id().toString());
            browser.awaitIn("h1", owner.id().toString());
        }
    }

    private void aSwapNeedsACurrentRevisionAndEndsItsShadow() throws Exception {
        browser.open("/#/policies");
        browser.push("Shadow ranker pack 0.1.0");
        browser.awaitText("Stop");
        String preview = cluster.bobbin("policy use")
                .args("ranker", "pack", "--dry-run")
                .succeeds()
                .stdout();
        String revision = preview.substring(preview.indexOf("--revision ")).split("\\s+")[1];
        cluster.bobbin("policy use")
                .args("ranker", "pack", "--revision", revision)
                .succeeds();
        browser.awaitIn("[data-key=Shadow]", "The ranker pack 0.1.0", "(stopped)");

        assertThat(cluster.bobbin("policy use")
                        .args("scheduler", "fifo", "--revision", revision)
                        .exits(1)
                        .stderr())
                .contains("The preview is outdated");
        assertThat(admin.scheduler()).isEqualTo("capacity");
    }

    private void aDryRunOfAnUpgradeKeepsNothing() throws Exception {
        admin.install(SchedulerBundles.of(FlakyScheduler.class, "1.0.0"));
        cluster.bobbin("policy use")
                .args("scheduler", "flaky", "--accept", "starvation")
                .succeeds();
        String before = admin.get("plugins").toString();
        assertThat(cluster.bobbin("plugin install")
                        .args(SchedulerBundles.of(FlakyScheduler.class, "2.0.0"), "--dry-run")
                        .succeeds()
                        .stdout())
                .contains("It would install the scheduler flaky 2.0.0", "flaky 1.0.0");
        assertThat(admin.get("plugins")).hasToString(before);
    }

    private void aHistoryThatIsCutShortSaysSo() throws Exception {
        assertThat(browser.textOf(".history")).doesNotContain("Only the latest");
        for (int refusal = 0; refusal < EVENTS_KEPT; refusal++) {
            admin.send("DELETE", "plugins/absent", BodyPublishers.noBody());
        }
        browser.awaitIn(".history", "1 to 25 of 2,000", "Only the latest 2,000 are kept");
        assertThat(cluster.bobbin("policy history").succeeds().stderr()).contains("These are the latest 50.");
    }
}
