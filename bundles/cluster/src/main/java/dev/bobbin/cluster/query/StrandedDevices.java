package dev.bobbin.cluster.query;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.List;
import java.util.stream.IntStream;

/** Counts the free devices of a partition that its nodes lack the memory or the vcores to put to work. */
public final class StrandedDevices {
    private final Partition partition;
    private final Enforcement enforcement;
    private final ResourceTypes types;

    public StrandedDevices(Partition partition) {
        this.partition = partition;
        this.enforcement = partition.enforcement();
        this.types = enforcement.types();
    }

    public List<PartitionReport.Devices> measure() {
        return IntStream.range(Resources.VCORES + 1, types.size())
                .filter(type -> partition.total().get(type) > 0
                        && !types.get(type).name().equals(ResourceType.GPU_MILLI))
                .mapToObj(this::measure)
                .toList();
    }

    private PartitionReport.Devices measure(int type) {
        String name = types.get(type).name();
        int counted = name.equals(ResourceType.GPU)
                ? types.indexOf(ResourceType.GPU_MILLI).orElse(type)
                : type;
        double perDevice = counted == type ? 1 : GpuUnits.WHOLE;
        List<Resources> asked = partition.history().demand().entries().stream()
                .map(Demand.Entry::shape)
                .filter(shape -> shape.get(counted) > 0)
                .toList();
        List<Resources> shapes = asked.isEmpty() ? List.of(types.minimum().with(counted, (long) perDevice)) : asked;
        long allocated = 0;
        long free = 0;
        long stranded = 0;
        for (Node node : partition.nodes()) {
            Resources left = node.offered().minusOrZero(node.used());
            long here = left.get(counted);
            allocated += node.used().get(counted);
            free += here;
            if (here > 0) {
                stranded += here
                        - shapes.stream()
                                .mapToLong(shape -> usable(shape, counted, left))
                                .max()
                                .orElseThrow();
            }
        }
        return new PartitionReport.Devices(name, allocated / perDevice, free / perDevice, stranded / perDevice);
    }

    /** How much of a type the containers of one shape could use for which memory and vcores are left. */
    private long usable(Resources shape, int type, Resources left) {
        double containers = Double.POSITIVE_INFINITY;
        for (int plain = Resources.MEMORY; plain <= Resources.VCORES; plain++) {
            if (enforcement.bindsNodes(plain) && shape.get(plain) > 0) {
                long fitting = left.get(plain) / shape.get(plain);
                containers = Math.min(containers, (double) fitting);
            }
        }
        return Math.min(left.get(type), (long) (containers * (double) shape.get(type)));
    }
}
