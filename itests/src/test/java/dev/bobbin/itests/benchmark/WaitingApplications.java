package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.traffic.Plan;
import dev.bobbin.itests.traffic.Submitter;
import dev.bobbin.itests.traffic.Traffic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationIdProto;

/**
 * Applications of 500 users wait in the queue of the masters that fill the cluster. Each run submits the last 5,000, measures
 * while all wait, and kills those again.
 */
record WaitingApplications(int count) implements Measure {
    private static final int USERS = 500 / Trial.DIVISOR;
    private static final int IN_A_RUN = 5000 / Trial.DIVISOR;

    @Override
    public void prepare(Trial trial) throws Exception {
        trial.settle();
        int earlier = count / Trial.DIVISOR - IN_A_RUN;
        int before = waiting(trial);
        submit(trial.traffic(), earlier);
        trial.traffic().await(() -> waiting(trial) >= before + earlier);
    }

    @Override
    public void run(Trial trial) throws Exception {
        Traffic traffic = trial.traffic();
        if (count / Trial.DIVISOR == IN_A_RUN) {
            trial.report("Cores in use before any waits", coresInUse(trial));
        }
        int before = waiting(trial);
        List<List<ApplicationIdProto>> submitted = new ArrayList<>();
        // Hadoop answers a submission before its scheduler has it, so the time includes the wait for that.
        double seconds = Trial.seconds(() -> {
            submitted.addAll(submit(traffic, IN_A_RUN));
            traffic.await(() -> waiting(trial) >= before + IN_A_RUN);
        });
        trial.report("Submissions a second", IN_A_RUN / seconds);

        trial.report("Cores in use while they wait", coresInUse(trial));
        for (String list : List.of("/ws/v1/cluster/apps", "/ws/v1/cluster/scheduler")) {
            trial.report(
                    "`" + list + "`, s", Trial.seconds(() -> trial.managers().get(list)));
        }

        traffic.inParallel(USERS, user -> {
            try (Submitter submitter = traffic.submitter(Plan.user(user))) {
                for (ApplicationIdProto application : submitted.get(user)) {
                    submitter.kill(application);
                }
            }
        });
        traffic.await(() -> waiting(trial) <= before);
    }

    private static double coresInUse(Trial trial) throws Exception {
        Duration before = trial.cpu();
        double seconds = Trial.seconds(() -> trial.traffic().run(Trial.WINDOW.dividedBy(2)));
        return trial.cpu().minus(before).toNanos() / 1e9 / seconds;
    }

    /** Returns the applications of each user. */
    private static List<List<ApplicationIdProto>> submit(Traffic traffic, int applications) throws Exception {
        List<List<ApplicationIdProto>> byUser = Stream.<List<ApplicationIdProto>>generate(ArrayList::new)
                .limit(USERS)
                .toList();
        traffic.inParallel(USERS, user -> {
            try (Submitter submitter = traffic.submitter(Plan.user(user))) {
                for (int each = user; each < applications; each += USERS) {
                    byUser.get(user).add(submitter.submit(Plan.queue(0), false));
                }
            }
        });
        return byUser;
    }

    /** Hadoop's count includes the masters that have had no container. */
    private static int waiting(Trial trial) throws IOException, InterruptedException {
        return Json.parse(trial.managers().get("/ws/v1/cluster/metrics"))
                .requiredAt("/clusterMetrics/appsPending")
                .asInt();
    }

    @Override
    public boolean leavesItUsable() {
        return count / Trial.DIVISOR == IN_A_RUN;
    }
}
