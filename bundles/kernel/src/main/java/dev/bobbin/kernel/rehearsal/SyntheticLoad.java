package dev.bobbin.kernel.rehearsal;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes up a few nodes, and more demand than they can meet: in every queue, of several users and in several sizes. */
final class SyntheticLoad {
    private static final int SLOTS_OF_A_NODE = 8;
    private static final List<Integer> SLOTS_OF_A_CONTAINER = List.of(3, 1, 2, 1);
    private static final int FEWEST_NODES = 16;
    private static final int MOST_NODES = 256;
    private static final int USERS = 3;

    /** With more queues than this, each has one application. */
    private static final int FEW_QUEUES = 100;

    private final Ledger ledger;
    private final long now;
    private final Resources unit;
    private int applications;

    SyntheticLoad(Kernel kernel) {
        ledger = kernel.ledger();
        now = kernel.timers().now();
        Resources least = kernel.sizeStep()
                .max(ledger.types().minimum())
                .max(Resources.of(1024, 1))
                .min(ledger.types().maximum());
        unit = Resources.of(least.memory(), least.vcores());
    }

    /** @param models real nodes, whose hosts, racks and attributes a policy may depend on */
    void enter(List<NodeSpec> models) {
        List<Queue> leaves = leaves();
        int nodes = Math.min(MOST_NODES, Math.max(FEWEST_NODES, 2 * leaves.size()));
        for (int index = 0; index < nodes; index++) {
            ledger.addNode(
                    node(models.isEmpty() ? Optional.empty() : Optional.of(models.get(index % models.size())), index));
        }
        int lasting = 4 * nodes * SLOTS_OF_A_NODE;
        for (Queue leaf : leaves) {
            for (int user = 0; user < (leaves.size() > FEW_QUEUES ? 1 : USERS); user++) {
                ask(admit(leaf), SLOTS_OF_A_CONTAINER.get(applications % SLOTS_OF_A_CONTAINER.size()), lasting, false);
            }
        }
        ask(admit(leaves.get(0)), 1, 1, true);
    }

    /** Some rules declare none, and create them on demand. */
    private List<Queue> leaves() {
        List<Queue> declared = ledger.defaultPartition()
                .root()
                .subtree()
                .map(QueueAccount::queue)
                .filter(queue -> queue.spec().isLeaf())
                .toList();
        return declared.isEmpty()
                ? List.of(ledger.queues()
                        .create(QueueSpec.leaf(QueueSpec.ROOT + ".rehearsal"))
                        .orElseThrow())
                : declared;
    }

    private NodeSpec node(Optional<NodeSpec> model, int index) {
        return new NodeSpec(
                new NodeId(model.map(spec -> spec.id().host()).orElse("rehearsal-" + index), 1 + index),
                0,
                model.map(NodeSpec::rack).orElse("/rack" + index % 2),
                PartitionView.DEFAULT,
                unit.scale(SLOTS_OF_A_NODE),
                "",
                model.map(NodeSpec::attributes).orElse(Map.of()),
                false);
    }

    private Application admit(Queue leaf) {
        applications++;
        Applicant applicant =
                new Applicant(User.named("rehearsal-" + applications % USERS), leaf.path(), "rehearsal", Set.of());
        Application application = ledger.admit(new ApplicationId(0, applications), applicant, 0, leaf);
        application.profile(new Application.Profile("YARN", now, Optional.empty(), 0));
        return application;
    }

    private void ask(Application application, int slots, int count, boolean isMaster) {
        AskRow row = AskRow.anywhere(1, unit.scale(slots).min(ledger.types().maximum()), count);
        ledger.asks().write(application, row, ledger.defaultPartition(), isMaster);
    }
}
