package dev.bobbin.itests.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Rig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Tests that share one browser and one cluster, which has two GPUs on each of two nodes. Each starts in a new tab, fails on any
 * error of a script, and leaves the policies as it found them.
 */
@ExtendWith(Rig.class)
abstract class AtConsole {
    /** Text that must stay text. */
    static final String MARKUP = "<img src=x onerror=alert(1)>";

    Cluster cluster;
    Admin admin;
    Browser browser;

    @RegisterExtension
    final BeforeEachCallback sharing = context -> {
        Command.require("chromium");
        // JUnit closes what the root's store holds when the run ends.
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.create(AtConsole.class));
        cluster = store.getOrComputeIfAbsent(Cluster.class, key -> Cluster.local("--gpus", 2), Cluster.class);
        browser = store.getOrComputeIfAbsent(
                Browser.class, key -> new Browser(cluster.request("/").build().uri()), Browser.class);
        admin = new Admin(cluster);
        browser.reset();
    };

    @AfterEach
    void noScriptHasFailed() {
        if (browser != null) {
            assertThat(browser.faults()).isEmpty();
        }
    }

    void signIn() {
        browser.signIn(admin.token(), "(administrator)");
    }
}
