package dev.bobbin.cluster.admission;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Validates and normalises the rows of asks.
 *
 * @param nodesCapFrom when the nodes have had time to register
 */
public record AskValidator(Kernel kernel, Supplier<Optional<Resources>> largestNode, long nodesCapFrom) {

    /**
     * The largest container that may be asked for in a queue. Nodes cap it once they have had time to register. Those that are out
     * of service count too, since a master that is refused, or is told of a smaller maximum, gives up.
     */
    public Resources maximum(Queue queue) {
        Resources configured = configuredMaximum(queue);
        Optional<Resources> largest = kernel.timers().now() < nodesCapFrom ? Optional.empty() : largestNode.get();
        return types().gpus().wholeOnly(largest.map(configured::min).orElse(configured));
    }

    private ResourceTypes types() {
        return kernel.ledger().types();
    }

    private Resources configuredMaximum(Queue queue) {
        return queue.maximumAllocation().map(types().maximum()::min).orElse(types().maximum());
    }

    /**
     * Returns the rows with their sizes rounded and their partitions named.
     *
     * @param homePartition for rows that name none
     */
    public List<AskRow> normalise(List<AskRow> rows, Queue queue, String homePartition) {
        if (rows.isEmpty()) {
            return rows;
        }
        Resources maximum = maximum(queue);
        List<AskRow> normalised = new ArrayList<>(rows.size());
        for (AskRow row : rows) {
            // A withdrawal always passes: the maximum may have shrunk, or the partition gone, since the ask was made.
            boolean withdraws = row.count() <= 0;
            String partition = withdraws ? PartitionView.DEFAULT : partitionOf(row, queue, homePartition);
            if (!withdraws) {
                check(row.size(), maximum, queue);
                checkGpuNeeds(row.tags());
            }
            Resources size = round(row.size(), maximum);
            normalised.add(new AskRow(
                    row.priority(),
                    row.requestId(),
                    row.location(),
                    size,
                    Math.max(0, row.count()),
                    row.relaxLocality(),
                    Optional.of(partition),
                    row.tags(),
                    row.constraint()));
        }
        return normalised;
    }

    /** Refuses the tags of an application or a request that fail to say what it needs of GPUs. */
    public static void checkGpuNeeds(Set<String> tags) {
        try {
            GpuNeeds.of(tags);
        } catch (IllegalArgumentException e) {
            throw invalidSize(String.valueOf(e.getMessage()));
        }
    }

    private Resources round(Resources asked, Resources maximum) {
        GpuUnits gpus = types().gpus();
        Resources raised = asked.max(types().minimum()).roundUp(kernel.sizeStep());
        long thousandths = gpus.thousandths(raised);
        Resources size = raised.min(maximum);
        if (thousandths == 0 && gpus.devices(size) == 0) {
            return size;
        }
        long devices = Math.max(gpus.devices(size), thousandths / GpuUnits.WHOLE);
        return devices > 0 ? gpus.withDevices(size, devices) : gpus.with(size, 0, thousandths);
    }

    /** A fraction of a GPU is allowed where a whole one is. */
    private void check(Resources size, Resources maximum, Queue queue) {
        GpuUnits gpus = types().gpus();
        Resources plain = gpus.plain(size);
        long thousandths = gpus.thousandths(plain);
        if (thousandths != 0 && gpus.devices(plain) != 0) {
            throw invalidSize("it has both " + ResourceType.GPU + " and " + ResourceType.GPU_MILLI
                    + "; a container gets whole GPUs or a fraction of one");
        }
        if (thousandths < 0 || (thousandths > GpuUnits.WHOLE && thousandths % GpuUnits.WHOLE != 0)) {
            throw invalidSize(ResourceType.GPU_MILLI + "=" + thousandths
                    + " is neither 1 to 999 thousandths of one GPU nor a number of whole ones");
        }
        checkSize(
                thousandths == 0 ? plain : gpus.with(plain, Math.max(1, thousandths / GpuUnits.WHOLE), 0),
                maximum,
                queue);
    }

    /** Enters normalised rows in the ledger. */
    public void write(Application application, List<AskRow> rows, boolean isMaster) {
        for (AskRow row : rows) {
            Partition partition =
                    row.partition().flatMap(kernel.ledger()::partition).orElseThrow();
            kernel.ledger().asks().write(application, row, partition, isMaster);
        }
    }

    private void checkSize(Resources size, Resources maximum, Queue queue) {
        for (int type = 0; type < size.length(); type++) {
            long asked = size.get(type);
            if (type >= types().size()) {
                throw invalidSize("it has more resource types than the cluster");
            }
            String name = types().get(type).name();
            if (asked < 0) {
                throw invalidSize(name + "=" + asked + " is negative");
            }
            if (asked > maximum.get(type)) {
                throw invalidSize(name + "=" + asked + " is more than the maximum allocation of " + maximum.get(type)
                        + ", which is " + originOfMaximum(type, asked, queue));
            }
        }
    }

    private String originOfMaximum(int type, long asked, Queue queue) {
        if (asked > types().maximum().get(type)) {
            return "set by "
                    + switch (type) {
                        case Resources.MEMORY -> "yarn.scheduler.maximum-allocation-mb";
                        case Resources.VCORES -> "yarn.scheduler.maximum-allocation-vcores";
                        default -> "yarn.resource-types." + types().get(type).name() + ".maximum-allocation";
                    };
        }
        return asked > configuredMaximum(queue).get(type)
                ? "set for the queue " + queue.path()
                : "the most that any node has (" + nodeSetting(types(), type) + ")";
    }

    private static KernelException invalidSize(String cause) {
        return new KernelException(Fault.INVALID_RESOURCE, "Invalid resource request: " + cause + ".");
    }

    private String partitionOf(AskRow row, Queue queue, String homePartition) {
        if (!row.location().equals(AskRow.ANYWHERE)) {
            if (!row.partition().orElse("").isBlank()) {
                throw invalidLabel("only the request for '*' may carry a label, not the one for " + row.location());
            }
            return PartitionView.DEFAULT;
        }
        String partition = row.partition().orElse(homePartition).strip();
        if (kernel.ledger().partition(partition).isEmpty()) {
            throw invalidLabel("the cluster has no node label '" + partition + "'");
        }
        if (!queue.mayUse(partition)) {
            throw invalidLabel(labelRefusal(queue, partition));
        }
        return partition;
    }

    /** Why a queue has no place on a partition, with the setting to change. */
    public static String labelRefusal(Queue queue, String partition) {
        return "the queue " + queue.path() + " may not use the node label '" + partition
                + "', which is not among its accessible-node-labels (accessibleNodeLabels under Fair)";
    }

    private static KernelException invalidLabel(String cause) {
        return new KernelException(Fault.INVALID_LABEL, "Invalid resource request: " + cause + ".");
    }

    /** The property by which a node offers a resource type. */
    public static String nodeSetting(ResourceTypes types, int type) {
        return switch (type) {
            case Resources.MEMORY -> "yarn.nodemanager.resource.memory-mb";
            case Resources.VCORES -> "yarn.nodemanager.resource.cpu-vcores";
            default -> "yarn.nodemanager.resource-type." + types.get(type).name();
        };
    }
}
