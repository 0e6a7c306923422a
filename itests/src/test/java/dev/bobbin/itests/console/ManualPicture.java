package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Renews {@code docs/console.png}, from real jobs under two swaps. It runs only when it is named. */
class ManualPicture extends AtConsole {
    @Test
    void photographTheOverview() throws Exception {
        run("render", 150, "memory=512m", 5);
        awaitSamples(8);
        run("train", 40, "memory=1g,vcores=3,yarn.io/gpu=1", 12);
        awaitSamples(4);
        admin.use("scheduler", "fair");
        awaitSamples(10);
        admin.use("ranker", "pack");
        awaitSamples(6);

        browser.open("/");
        browser.awaitText("pack");
        browser.script("document.documentElement.style.overflow = 'hidden'");
        browser.resize(1385, 930);
        Files.copy(browser.photograph("manual"), Workspace.CHECKOUT.resolve("docs/console.png"), REPLACE_EXISTING);
    }

    private void run(String name, int containers, String size, int seconds) {
        cluster.bobbin("run")
                .args(List.of("--name", name, "-n", containers, "--resources", size, "--", "sleep", seconds))
                .start();
    }

    private void awaitSamples(int more) throws Exception {
        int wanted = admin.get("overview").get("samples").size() + more;
        await("more samples").until(() -> admin.get("overview").get("samples").size() >= wanted);
    }
}
