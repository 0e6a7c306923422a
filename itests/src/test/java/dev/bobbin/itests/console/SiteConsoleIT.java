package dev.bobbin.itests.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.CarelessScheduler;
import dev.bobbin.itests.jobs.FlakyScheduler;
import dev.bobbin.itests.jobs.PluginBundles;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.jobs.Widgets;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.SecureCluster;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/** The console of clusters that are set up as a site's are. */
@Soak
@ExtendWith(Rig.class)
class SiteConsoleIT {
    @BeforeEach
    void requireBrowser() {
        Command.require("chromium");
    }

    @Test
    void underKerberosAndTlsATicketOrATokenSignsIn() throws Exception {
        try (Kdc kdc = new Kdc();
                SecureCluster cluster = new SecureCluster(kdc, Map.of())) {
            Map<String, String> ticket = Map.of(
                    "KRB5_CONFIG",
                    kdc.settings().toString(),
                    "KRB5CCNAME",
                    kdc.ticketOf("admin").toString());
            try (Browser browser = browserAt(cluster, ticket, "--auth-server-allowlist=localhost")) {
                browser.open("/#/policies");
                browser.awaitIn("header", "admin (administrator)");
                browser.push("Preview scheduler fair 0.1.0");
                browser.push("Swap to fair 0.1.0");
                browser.awaitIn(".history tbody tr:first-child", "capacity 0.1.0 → fair 0.1.0", "admin@");
                assertThat(browser.cookies()).isEmpty();
                assertThat(browser.faults()).isEmpty();
            }
            try (Browser browser = browserAt(cluster, Map.of())) {
                browser.open("/#/policies");
                browser.awaitIn("#notices", "Sign in for this, or give the browser a Kerberos ticket.");
                assertThat(browser.text()).doesNotContain("fair", "Authorization");
                browser.inspect("without-a-ticket");
                browser.signIn(
                        Disk.read(cluster.conf().resolveSibling("state/admin-token"))
                                .strip(),
                        "(administrator)");
                browser.awaitIn(".offers li", "fair 0.1.0 in force");

                browser.push("Sign out");
                browser.awaitIn("#notices", "Sign in for this");
                assertThat(browser.text()).doesNotContain("fair");
                assertThat(browser.faults()).isEmpty();
            }
        }
    }

    private static Browser browserAt(SecureCluster cluster, Map<String, String> environment, String... options)
            throws Exception {
        String trust = "--ignore-certificate-errors-spki-list=" + cluster.keyDigest();
        return new Browser(
                URI.create("https://" + cluster.webAddresses().get(0)),
                environment,
                Stream.concat(Stream.of(trust), Stream.of(options)).toArray(String[]::new));
    }

    @Test
    void anOpenPageFollowsFailoversAndARollOut() throws Exception {
        Path journal = Disk.write(Workspace.folder("widgets").resolve("journal"), "");
        Cluster cluster = Cluster.ofPair(
                ZooKeeperServer.start(),
                Map.of(
                        "yarn.resource-types",
                        Widgets.TYPE,
                        Widgets.JOURNAL,
                        journal.toString(),
                        "bobbin.rollout.watch-ms",
                        "500"));
        Admin admin = new Admin(cluster);
        URI first = cluster.request("/").build().uri();
        try (Browser browser = new Browser(first)) {
            browser.open("/#/plugins");
            browser.signIn(admin.token(), "(administrator)");
            browser.type(
                    "input[type=file]",
                    PluginBundles.widgets("1.0.0", Widgets.Flaw.NONE).toString());
            browser.awaitIn("dialog", "It is rolled out to all nodes.");
            browser.push("Install");
            browser.awaitIn("[data-key^=Roll-out]", "widgets 1.0.0", "done", "2 ok");
            browser.type(
                    "input[type=file]",
                    PluginBundles.widgets("1.1.0", Widgets.Flaw.FINDS_ONE).toString());
            browser.awaitIn("dialog", "in the place of version 1.0.0");
            browser.push("Install");
            browser.awaitIn(
                    "#notices", "The device plugin widgets 1.1.0 has failed, and widgets 1.0.0 has taken over.");
            browser.awaitIn("[data-key^=Roll-out]", "stopped", "fewer devices");
            browser.inspect("roll-out");
            long earliest = admin.get("overview").at("/samples/0/at").asLong();

            browser.open("/#/apps?text=atlas");
            browser.awaitText("No application");
            cluster.crash(0, command -> {
                browser.awaitIn("#notices", "The ResourceManager does not answer.", "What is shown is from");
                awaitMoveTo(browser, cluster.aimedAt(1).request("/").build().uri());
            });
            browser.awaitIn("#notices", "widgets 1.1.0 has failed");
            assertThat(browser.textOf("#notices")).doesNotContain("does not answer");

            cluster.restart(cluster.daemons().size() - 1, command -> awaitMoveTo(browser, first));
            browser.reset();
            browser.open("/#/");
            browser.inspect("overview-after-a-restart");
            cluster.aimedAt(0);
            assertThat(admin.get("overview").at("/samples/0/at").asLong()).isEqualTo(earliest);

            browser.open("/#/plugins");
            browser.signIn(admin.token(), "(administrator)");
            browser.push("Take from the nodes org.example.widgets");
            browser.push("Take it away");
            browser.awaitIn("[data-key^=Roll-out]", "removed");
            assertThat(browser.faults())
                    .allMatch(
                            fault -> fault.contains("Failed to load resource") || fault.contains("/console/icon.svg"));
        }
    }

    @Test
    void aHarmIsAcceptedAndThenALeakAndACrashAreShown() throws Exception {
        Cluster cluster = Cluster.ofOneNode(Map.of());
        Admin admin = new Admin(cluster);
        admin.install(SchedulerBundles.of(CarelessScheduler.class, "1.0.0"));
        try (Browser browser = new Browser(cluster.request("/").build().uri())) {
            browser.open("/#/policies");
            browser.signIn(admin.token(), "(administrator)");
            browser.push("Preview scheduler careless 1.0.0");
            browser.awaitIn("dialog", "The rehearsal shows idleness.");
            browser.inspect("harm");
            browser.push("Swap to careless 1.0.0");
            assertThat(browser.textOf("dialog[open]"))
                    .as("The question, which needs the box ticked")
                    .contains("idleness");
            browser.type("dialog [value=idleness]", Keys.SPACE);
            browser.push("Swap to careless 1.0.0");
            browser.awaitIn("[data-key=Probation]", "Accepted from the scheduler careless 1.0.0: idleness.");

            cluster.crash(0);
            browser.awaitIn("#notices", "careless", "is left out");
            browser.awaitIn(".offers li", "capacity 0.1.0 in force");
            browser.push("Plugins");
            browser.awaitIn("[data-key^=Left]", "The daemon died");
            browser.inspect("left-out");
            browser.push("Reinstate org.example.carelessscheduler 1.0.0");
            browser.push("Reinstate");
            browser.awaitIn("#outcome", "Reinstated the scheduler careless 1.0.0.");
            browser.awaitGone("is left out");

            admin.send("POST", "policies/scheduler/careless/dry-run", BodyPublishers.noBody());
            browser.awaitIn("[data-key^=Threads]", "org.example.carelessscheduler 1.0.0", "forgotten");
            browser.awaitIn("#notices", "forgotten");
            browser.inspect("leak");
            assertThat(browser.faults()).allMatch(fault -> fault.contains("Failed to load resource"));
        }
    }

    @Test
    void underTheFallbackNoOtherSchedulerIsInForce() throws Exception {
        Path plugins = Workspace.folder("plugins");
        Files.copy(SchedulerBundles.of(FlakyScheduler.class, "1.0.0"), plugins.resolve("flaky.jar"));
        Cluster cluster = Cluster.ofOneNode(
                Map.of("bobbin.plugin-dirs", plugins.toString(), "bobbin.policy.scheduler", "flaky"),
                Map.of("bobbin.plugin-dirs", Workspace.folder("empty").toString()));
        try (Browser browser = new Browser(cluster.request("/").build().uri());
                UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            browser.open("/#/policies");
            browser.awaitIn(".offers li", "flaky 1.0.0, installed in force");
            master.ask(FlakyScheduler.FATAL_MEGABYTES, FlakyScheduler.FATAL_COUNT);
            browser.awaitIn("#notices", "flaky 1.0.0 has failed", "The kernel's own scheduler stands in");
            browser.awaitIn("[data-key=Scheduler]", "fallback is in force");
            assertThat(browser.textOf("[data-key=Scheduler]")).containsOnlyOnce("in force");
            browser.inspect("fallback");
            assertThat(browser.faults()).isEmpty();
        }
    }

    private static void awaitMoveTo(Browser browser, URI console) {
        Patience.await("the page to move")
                .until(browser::address, address -> address.endsWith(":" + console.getPort() + "/#/apps?text=atlas"));
        browser.awaitText("No application");
    }
}
