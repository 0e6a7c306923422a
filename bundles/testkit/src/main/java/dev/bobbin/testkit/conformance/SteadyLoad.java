package dev.bobbin.testkit.conformance;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a small cluster full. Three users in each queue want more than there is, and some of their containers end each second. */
final class SteadyLoad {
    private static final int NODES = 4;
    private static final int USERS = 3;

    /** Of the containers, one in so many ends each second. */
    private static final int TURNOVER = 4;

    private final CheckCluster cluster;

    SteadyLoad(PluginUnderTest subject, PreparedPolicy policy) {
        cluster = new CheckCluster(subject).use(policy).addNodes(NODES);
    }

    /** Runs new applications for a time, and then ends them. Returns what came of the policy's decisions. */
    OutcomeFigures run(Duration time) {
        List<TestApplication> applications = IntStream.range(0, USERS)
                .mapToObj(user -> cluster.askInEachQueue(
                        "user" + user, Math.toIntExact(time.toSeconds() * NODES * CheckCluster.SLOTS)))
                .flatMap(List::stream)
                .toList();
        Cluster kernel = cluster.scripted().kernel();
        kernel.policies().restartFigures();
        int seen = 0;
        for (int second = 0; second < time.toSeconds(); second++) {
            cluster.elapse(Duration.ofSeconds(1));
            for (TestApplication application : applications) {
                int before = seen;
                seen += application.containers().size();
                application.complete(seen / TURNOVER - before / TURNOVER);
            }
        }
        OutcomeFigures figures = kernel.policies().takeFigures();
        applications.forEach(application -> kernel.clients().kill(application.id(), "scripted"));
        return figures;
    }
}
