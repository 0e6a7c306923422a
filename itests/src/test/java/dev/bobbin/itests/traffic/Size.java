package dev.bobbin.itests.traffic;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceTypesProto;

/** The resources of a node or of a container. */
record Size(long megabytes, long vcores, long gpus) {
    static final Size NONE = new Size(0, 0, 0);

    private static final String GPU = "yarn.io/gpu";
    private static final List<Size> USUAL = List.of(
            new Size(1024, 1, 0),
            new Size(2048, 1, 0),
            new Size(3072, 2, 0),
            new Size(4096, 2, 0),
            new Size(6144, 2, 0),
            new Size(8192, 4, 0),
            new Size(4096, 2, 1),
            new Size(16_384, 4, 2));

    /** Those that one master asks for. Up to eight are the same for all. More lie between 1 and 7 GB, in steps of at least 8 MB. */
    static List<Size> ofMaster(Plan plan, int master) {
        if (plan.sizes() <= USUAL.size()) {
            return USUAL.subList(0, plan.sizes());
        }
        int each = Math.min(15, Math.max(USUAL.size(), plan.sizes() / plan.masters()));
        int step = 8 * Math.max(1, 3000 / plan.sizes());
        return IntStream.range(0, each)
                .map(own -> (master + own * (plan.sizes() / each)) % plan.sizes())
                .mapToObj(index -> new Size(1024 + (long) step * (index / 4), 1 + index % 4, 0))
                .toList();
    }

    static Size of(ResourceProto resource) {
        long gpus = 0;
        for (ResourceInformationProto amount : resource.getResourceValueMapList()) {
            gpus += amount.getKey().equals(GPU) ? amount.getValue() : 0;
        }
        return new Size(resource.getMemory(), resource.getVirtualCores(), gpus);
    }

    /** A master wants nine containers of a size without GPUs for one with. */
    int weight() {
        return gpus == 0 ? 9 : 1;
    }

    Size plus(Size other, int times) {
        return new Size(megabytes + times * other.megabytes, vcores + times * other.vcores, gpus + times * other.gpus);
    }

    boolean fitsIn(Size room) {
        return megabytes <= room.megabytes && vcores <= room.vcores && gpus <= room.gpus;
    }

    ResourceProto toProto() {
        ResourceProto.Builder resource =
                ResourceProto.newBuilder().setMemory(megabytes).setVirtualCores((int) vcores);
        if (gpus > 0) {
            resource.addResourceValueMap(ResourceInformationProto.newBuilder()
                    .setKey(GPU)
                    .setValue(gpus)
                    .setUnits("")
                    .setType(ResourceTypesProto.COUNTABLE));
        }
        return resource.build();
    }
}
