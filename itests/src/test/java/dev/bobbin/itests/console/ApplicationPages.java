package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The pages of applications, and of what they hold. */
class ApplicationPages extends AtConsole {
    @Test
    void aJobThatReportsItsFailureIsFoundAndLeadsWithTheContainerAndItsStderr() throws Exception {
        cluster.bobbin("run")
                .args(
                        "--name",
                        MARKUP,
                        "-n",
                        4,
                        "--",
                        "sh",
                        "-c",
                        "[ $BOBBIN_INDEX != 2 ] || { echo '" + MARKUP + "' >&2; exit 42; }")
                .exits(1);
        ApplicationId id = cluster.newestApplication();

        browser.open("/#/apps");
        browser.type("input[type=search]", "onerror");
        browser.type("select", "Failed");
        await("the filter in the address").until(() -> browser.address().contains("status=FAILED"));
        browser.awaitText(MARKUP, "1 to 1 of 1");
        browser.inspect("applications");
        browser.push(id.toString());
        browser.awaitIn(
                "main section:first-of-type#failure",
                "A container failed",
                "Exit status\n42",
                "1 of 4 containers failed");
        browser.awaitText("3 succeeded, 1 failed");
        browser.inspect("failed");
        browser.push("stderr");
        browser.awaitIn("pre.log", MARKUP);

        browser.back();
        browser.back();
        browser.reload();
        browser.awaitText(MARKUP, "1 to 1 of 1");
        assertThat(browser.script("return document.querySelector('select').value"))
                .isEqualTo("FAILED,KILLED");
    }

    @Test
    void aLogIsReadBackSearchedAndDownloadedAndASelectionOutlastsItsGrowth() throws Exception {
        Path gate = Workspace.folder("gate").resolve("open");
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container container = master.obtain(128);
            master.start(container, """
                    seq -f 'line %%06g' 15000
                    until [ -e '%s' ]; do sleep 0.05; done
                    echo grown; sleep 600""".formatted(gate));
            await("its log")
                    .until(() -> admin.get("apps/" + master.id() + "/logs")
                            .findValuesAsText("size")
                            .contains("180000"));
            browser.open("/#/apps/" + master.id());
            signIn();
            browser.push("all logs");
            browser.awaitText("stdout (175.78 KiB)");
            browser.inspect("logs");
            browser.push("stdout (175.78 KiB)");
            browser.awaitIn("pre.log", "line 015000");

            browser.script("""
                    const text = document.querySelector('pre.log span').firstChild;
                    getSelection().setBaseAndExtent(text, text.length - 12, text, text.length - 1)""");
            Disk.write(gate, "");
            browser.awaitIn("pre.log", "grown");
            assertThat(browser.script("return String(getSelection())")).isEqualTo("line 015000");

            assertThat(browser.textOf("pre.log")).doesNotContain("line 005000");
            browser.push("Earlier");
            browser.awaitIn("pre.log", "line 005000");
            browser.type("input[type=search]", "LINE 00001", Keys.ENTER);
            browser.awaitText("10 matches in all the log");
            browser.push("line 000017");
            browser.awaitIn("mark", "line 00001");
            browser.reload();
            browser.awaitIn("pre.log", "line 000001", "line 000017");
            browser.inspect("log");

            Path saved = browser.download("Download");
            assertThat(saved).hasFileName(container.getId() + "-stdout.txt").hasSize(180_006);
        }
    }

    @Test
    void sharedGpusCountEverywhereAndAJobThatHasNothingWaits() throws Exception {
        ApplicationId id = cluster.bobbin("run")
                .args("-n", 5, "--resources", "memory=1g,bobbin/gpu-milli=900", "--", "sleep", 600)
                .start()
                .application();
        try (UnmanagedMaster starved = new UnmanagedMaster(cluster)) {
            starved.askInVain();
            browser.open("/");
            browser.awaitText("3.6 of 4", "1 waiting");
            browser.inspect("overview");
            assertThat(
                            browser.script(
                                    "return performance.getEntriesByType('resource').every(each => each.name.startsWith(origin))"))
                    .isEqualTo(true);
            browser.push("1 waiting");
            browser.awaitIn("tbody", starved.id().toString(), "waiting");
            assertThat(browser.textOf("tbody")).doesNotContain(id.toString());
        }

        browser.open("/#/queues");
        browser.awaitText("default", "3.6 GPUs");
        browser.inspect("queues");
        browser.open("/#/nodes");
        browser.awaitText(cluster.nodeIds().get(0), cluster.nodeIds().get(1), "1.8/2");
        browser.inspect("nodes");
        browser.type(".tile[tabindex='0']", Keys.ARROW_RIGHT);
        browser.press(Keys.ENTER);
        browser.awaitText(cluster.nodeIds().get(1), "1.8 of 2", "GPU pools", "pair-0", "90%)");
        browser.inspect("node");
        browser.type("td a[href$='" + id + "']", Keys.ENTER);
        browser.awaitText("Why it waits", "not now", "_01_000004");
        browser.inspect("application");

        assertThat(browser.textOf("main button")).doesNotContain("Kill");
        signIn();
        browser.push("Kill");
        browser.awaitIn("dialog.question", "Kill " + id);
        browser.push("Kill");
        browser.awaitText("Why it was killed", "4 stopped");
        browser.open("/#/usage?by=queue&type=yarn.io/gpu");
        browser.awaitIn("table.rows", "root.default", "GPU-hours", "100%");
        browser.inspect("usage");
    }
}
