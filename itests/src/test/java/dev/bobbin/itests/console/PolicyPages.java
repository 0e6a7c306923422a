package dev.bobbin.itests.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.itests.jobs.ClosedAdmission;
import dev.bobbin.itests.jobs.FlakyScheduler;
import dev.bobbin.itests.jobs.PluginBundles;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The pages of policies and plugins. */
class PolicyPages extends AtConsole {
    private static final String LATEST = ".history tbody tr:first-child";

    @AfterEach
    void restorePolicies() throws Exception {
        if (admin != null) {
            admin.use("scheduler", "capacity");
            admin.use("admission", "none");
        }
    }

    private String inForce(String kind) throws Exception {
        return admin.get("policies").at("/versions/inForce/" + kind).asText();
    }

    private void upload(Path jar) {
        browser.type("input[type=file]", jar.toString());
    }

    @Test
    void aSwapIsTheOneThatWasPreviewedOrNone() throws Exception {
        browser.open("/#/policies");
        browser.push("Preview scheduler fifo 0.1.0");
        browser.awaitIn("#outcome", "Sign in for this");
        assertThat(browser.text()).doesNotContain("Authorization");
        signIn();

        browser.push("Preview scheduler fair 0.1.0");
        browser.awaitIn("dialog", "From capacity 0.1.0 to fair 0.1.0");
        browser.inspect("preview");
        admin.use("scheduler", "fifo");
        browser.push("Swap to fair 0.1.0");
        browser.awaitIn("#outcome .bad", "The preview is outdated");
        browser.awaitIn(".offers li", "fifo 0.1.0 in force", "capacity 0.1.0 gives the queues");
        assertThat(browser.textOf("[data-key=Scheduler]")).containsOnlyOnce("in force");

        browser.push("Preview scheduler fair 0.1.0");
        browser.push("Accept a harm from it");
        browser.type("dialog [value=idleness]", Keys.SPACE);
        browser.type("dialog [name=reason]", MARKUP, Keys.ENTER);
        browser.awaitIn("#outcome .good", "The scheduler is now fair 0.1.0, in the place of fifo 0.1.0.");
        browser.awaitIn(".history", "use scheduler fifo 0.1.0 → fair 0.1.0", MARKUP);
        browser.awaitIn(
                "[data-key=Probation]",
                "The scheduler fair 0.1.0 is on probation",
                "capacity 0.1.0 takes over",
                "Accepted from the scheduler fair 0.1.0: idleness.",
                "Containers granted");
        browser.push("Accept a harm");
        browser.inspect("probation");
        browser.push("Withdraw idleness from the scheduler");
        browser.push("Withdraw");
        browser.awaitIn(LATEST, "No longer accepted: idleness");

        browser.push("Roll back scheduler");
        browser.awaitIn("dialog", "From fair 0.1.0 back to fifo 0.1.0");
        browser.doubleClick("Roll back");
        browser.awaitIn(LATEST, "rollback scheduler fair 0.1.0 → fifo 0.1.0");
        assertThat(browser.textOf(LATEST)).doesNotContain(MARKUP);

        browser.doubleClick("Shadow ranker spread 0.1.0");
        browser.awaitIn("[data-key=Shadow]", "The ranker spread 0.1.0, since");
        assertThat(
                        browser.script(
                                "return document.querySelector('[data-key=Shadow]').getBoundingClientRect().bottom <= innerHeight"))
                .isEqualTo(true);
        browser.inspect("policies");
        browser.push("Stop the shadow");
        browser.awaitText("(stopped)");
        assertThat(inForce("scheduler")).isEqualTo("fifo@0.1.0");
    }

    @Test
    void anUploadAsksBeforeItTakesOverAndEachRowActsOnItsOwnVersion() throws Exception {
        admin.install(SchedulerBundles.of(FlakyScheduler.class, "3.0.0"));
        admin.use("scheduler", "flaky");
        Path upgrade = SchedulerBundles.of(FlakyScheduler.class, "4.0.0");
        String digest =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(upgrade)));
        browser.open("/#/plugins");
        signIn();

        upload(upgrade);
        browser.awaitIn(
                "dialog",
                "It takes over at once from the scheduler flaky 3.0.0",
                digest,
                "unsigned",
                "No setting changes",
                "Nothing is preempted");
        browser.inspect("upload");
        browser.push("Cancel");
        assertThat(admin.get("plugins").toString()).doesNotContain(digest);
        upload(upgrade);
        browser.push("Install and take over");
        browser.awaitIn("#outcome", "It has taken over from the scheduler flaky 3.0.0");
        browser.awaitIn("main", digest);
        browser.inspect("plugins");

        browser.push("Policies");
        browser.push("Shadow scheduler flaky 3.0.0");
        browser.awaitText("The scheduler flaky 3.0.0, since");
        browser.push("Stop the shadow");
        browser.push("Preview scheduler flaky 3.0.0");
        browser.push("Swap to flaky 3.0.0");
        browser.awaitIn(LATEST, "flaky 4.0.0 → flaky 3.0.0");
        assertThat(inForce("scheduler")).isEqualTo("flaky@3.0.0");

        browser.push("Plugins");
        browser.push("Remove org.example.flakyscheduler 4.0.0");
        browser.push("Remove");
        browser.awaitIn("#outcome", "Removed the scheduler flaky 4.0.0.");
        browser.awaitGone(digest);
    }

    @Test
    void aFailureIsToldOnEveryPageInThePlaceOfTheGoodNews() throws Exception {
        admin.install(SchedulerBundles.of(FlakyScheduler.class, "1.0.0"));
        browser.open("/#/policies");
        signIn();
        browser.push("Preview scheduler flaky 1.0.0");
        browser.push("Swap to flaky 1.0.0");
        browser.awaitText("The scheduler is now flaky", "luck", "queue=<b>all</b>", "7.5");

        String notice = "The scheduler flaky 1.0.0 has failed, and capacity 0.1.0 has taken over.";
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            master.ask(FlakyScheduler.FATAL_MEGABYTES, FlakyScheduler.FATAL_COUNT);
            browser.awaitIn("#notices", notice, "a mistake");
        }
        assertThat(browser.text()).doesNotContain("is now flaky");
        browser.open("/#/nodes");
        browser.reload();
        browser.awaitIn("#notices", notice);
        browser.inspect("notice");
        browser.push("Dismiss this notice");
        browser.awaitGone(notice);
    }

    @Test
    void admissionPoliciesAreAddedReplacedAndDropped() throws Exception {
        admin.install(PluginBundles.admission(ClosedAdmission.class, "2.0.0"));
        admin.install(PluginBundles.admission(ClosedAdmission.class, "1.0.0"));
        browser.open("/#/policies");
        signIn();

        browser.push("Add admission closed 1.0.0");
        browser.push("Change admission");
        browser.awaitIn("#outcome", "Admission is now by closed 1.0.0, in the place of none.");
        assertThatThrownBy(() -> new UnmanagedMaster(cluster)).hasMessageContaining("The cluster is closed.");
        browser.awaitIn(".offers li", "closed 1.0.0, installed in force");
        browser.push("Add admission closed 2.0.0");
        browser.awaitIn("dialog", "From closed 1.0.0 to closed 2.0.0");
        browser.push("Change admission");
        browser.push("Drop admission closed 2.0.0");
        browser.push("Change admission");
        browser.awaitIn(LATEST, "use admission closed 2.0.0 → none");
        assertThat(inForce("admission")).isEqualTo("none");
    }

    @Test
    void theHistoryIsPagedBackToTheStart() throws Exception {
        for (int refusal = 0; refusal < 25; refusal++) {
            admin.send("DELETE", "plugins/absent-" + refusal, BodyPublishers.noBody());
        }
        int total = admin.list("policies/history").size();
        browser.open("/#/policies");
        browser.awaitIn(".history", "absent-24", "absent-0", "1 to 25 of " + total);
        browser.push("Older");
        browser.awaitIn(".history", "26 to ");
        assertThat(browser.textOf(".history")).doesNotContain("absent-");

        browser.open("/#/policies?offset=" + (total - 1));
        browser.awaitIn(LATEST, "start scheduler capacity 0.1.0");
    }
}
