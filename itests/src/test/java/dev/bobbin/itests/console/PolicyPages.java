package dev.bobbin.itests.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The pages of policies and plugins. */
class PolicyPages extends AtConsole {
    @Test
    void signsInPreviewsASwapMakesItAndRollsItBack() throws Exception {
        browser.open("/#/policies");
        browser.push("Preview scheduler fair");
        browser.awaitText("Sign in for this");
        signIn();
        browser.type("#reason", MARKUP);
        browser.push("Shadow ranker pack");
        browser.push("Preview scheduler fair");
        browser.awaitText("From capacity to fair", "The ranker pack, since");
        browser.inspect("policies");
        assertThat(new Admin(cluster).scheduler()).isEqualTo("capacity");

        browser.press(Keys.ENTER);
        browser.awaitText("The scheduler is now fair", "use scheduler capacity → fair", MARKUP);
        assertThat(new Admin(cluster).scheduler()).isEqualTo("fair");

        browser.push("Roll back scheduler");
        browser.push("Roll back");
        browser.awaitText("rollback scheduler fair → capacity");
        browser.type(
                "input[type=file]",
                SchedulerBundles.of(LastNodeScheduler.class, "1.0.0").toString());
        browser.awaitText("Installed the scheduler");
    }
}
