package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.traffic.Plan;
import dev.bobbin.itests.traffic.Submitter;
import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** How long each page of the console takes with 10,000 nodes and 10,000 applications, and whether a master notices. */
@ExtendWith(Rig.class)
class ConsoleBenchmark {
    /** Each page, and a text that shows once it has its data. */
    private static final List<String> PAGES = List.of(
            "/#/apps of 10,000",
            "/#/nodes 10,000 nodes",
            "/#/queues q19",
            "/#/policies least-stranded",
            "/#/ 9,999 waiting");

    @Test
    void pages() throws Exception {
        Plan plan = Plan.ofNodes(10_000).withMasters(1, 20, 1).withSizes(1).withContainers(1000, Duration.ZERO);
        try (ManagersUnderLoad managers = Setup.CAPACITY.prepare(Make.BOBBIN, plan);
                Traffic traffic = new Traffic(plan, managers.ports(), 1);
                Browser browser = new Browser(managers.web("/"))) {
            managers.start();
            managers.awaitNodes(0);
            traffic.start();
            traffic.inParallel(99, user -> {
                try (Submitter submitter = traffic.submitter(Plan.user(user))) {
                    for (int each = 0; each < 101; each++) {
                        submitter.submit(Plan.queue(1), true);
                    }
                }
            });
            traffic.tally().cut();
            for (String page : PAGES) {
                String[] parts = page.split(" ", 2);
                double seconds = Trial.seconds(() -> {
                    browser.open(parts[0]);
                    browser.awaitText(parts[1]);
                });
                System.out.printf("%s is shown after %.2f s%n", parts[0], seconds);
                browser.photograph(page.replaceAll("\\W", ""));
            }
            traffic.run(Duration.ZERO);
            System.out.printf(
                    "A master that calls every 200 ms went at most %d ms without a grant%n",
                    traffic.tally().cut().longestGap().toMillis());
        }
    }
}
