package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The pages of applications, and of what they hold. */
class ApplicationPages extends AtConsole {
    @Test
    void showsAnApplicationItsQueueAndItsDevice() throws Exception {
        ApplicationId id = cluster.bobbin("run")
                .args(
                        "--name",
                        MARKUP,
                        "-n",
                        5,
                        "--resources",
                        "memory=1g,yarn.io/gpu=1",
                        "--",
                        "sh",
                        "-c",
                        "echo '<b>hello</b>'; sleep 600")
                .start()
                .application();
        browser.open("/#/apps");
        browser.type("input[type=search]", "onerror");
        browser.awaitText(MARKUP, "1 to 1 of 1", "4 GPUs");
        browser.inspect("applications");

        browser.type("main a", Keys.ENTER);
        browser.awaitText("not now", "_01_000004");
        await("a log").until(() -> {
            browser.type("section > button", Keys.ENTER);
            return browser.text().contains("stdout (13 B)");
        });
        browser.script(
                "[...document.querySelectorAll('button')].find(each => each.textContent === 'stdout (13 B)').click()");
        browser.awaitText("<b>hello</b>");
        browser.inspect("application");

        browser.open("/#/queues");
        browser.awaitText("default", "4 GPUs");
        browser.inspect("queues");
        browser.open("/#/nodes");
        browser.awaitText("●●");
        browser.inspect("nodes");
        browser.type(".tile[tabindex='0']", Keys.ARROW_RIGHT);
        browser.press(Keys.ENTER);
        browser.awaitText(cluster.nodeIds().get(1), "Held by", id.toString().replace("application_", ""));
        browser.inspect("node");
        browser.open("/");
        browser.awaitText("4 of 4");
        browser.inspect("overview");

        assertThat(browser.script("return document.querySelectorAll('canvas').length"))
                .isEqualTo(3L);
        assertThat(browser.script(
                        "return performance.getEntriesByType('resource').every(each => each.name.startsWith(origin))"))
                .isEqualTo(true);
    }
}
