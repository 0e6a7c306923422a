package dev.bobbin.resourcemanager.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.resourcemanager.check.QueueShares.Share;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueSharesTest {
    private static final class Rules implements QueueRules {
        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Resources total = parent.entitlement().maximum();
            Resources fixed = total.with(Resources.MEMORY, 2048);
            return List.of(new Entitlement(total.scale(1.0 / 3), total, 1), new Entitlement(fixed, fixed, 1));
        }
    }

    @ParameterizedTest
    @CsvSource({"1024, 100", "4096, 50", "10240, 20", "1000000000, 0.0002"})
    void proportionsAreExactAndAbsoluteAmountsFollowTheTotal(long memory, double fixed) {
        QueueSpec root =
                QueueSpec.parent(QueueSpec.ROOT, List.of(QueueSpec.leaf("root.third"), QueueSpec.leaf("root.fixed")));
        QueuePlan plan = new QueuePlan(root, new Rules(), Resources.of(1024, 1), LocalityDelay.NONE, Optional.empty());
        Cluster cluster = new Cluster(ClusterSettings.from(Settings.EMPTY, ResourceTypes.DEFAULT), () -> 0);
        cluster.policies().adopt(new PreparedPolicy.OfScheduler("two", new Scheduler() {}, Optional.of(plan)));

        assertThat(QueueShares.in(cluster, Resources.of(memory, 1_000_000_000)))
                .containsExactlyInAnyOrder(
                        new Share("root", 100, 100),
                        new Share("root.third", 33.3333, 100),
                        new Share("root.fixed", fixed, fixed));
    }
}
