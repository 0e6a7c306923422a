package dev.bobbin.ranker.stranding;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.Arrays;
import java.util.List;

/** What a node has left. Each change of a node makes one for every shape in use, so it is mutable, and made of arrays. */
final class FreeResources {
    private final int gpuType;

    /** Has only the GPUs that are wholly free, and no thousandths. */
    private final long[] free;

    /** The thousandths that are left on each GPU that is shared, with a spare place for one more. */
    private final int[] remainders;

    /** A type that the cluster lacks has a negative index. */
    FreeResources(NodeView node, int gpuType, int milliType) {
        this.gpuType = gpuType;
        Resources capacity = node.capacity();
        free = new long[capacity.length()];
        Arrays.setAll(free, type -> type == milliType ? 0 : capacity.get(type));
        subtract(node.used());
        List<Integer> shared = node.sharedGpus();
        remainders = new int[shared.size() + 1];
        for (int gpu = 0; gpu < shared.size(); gpu++) {
            share(gpu, shared.get(gpu));
        }
    }

    private void subtract(Resources amount) {
        for (int type = 0; type < free.length; type++) {
            free[type] = Math.max(0, free[type] - amount.get(type));
        }
    }

    private void share(int gpu, int thousandths) {
        remainders[gpu] = GpuUnits.WHOLE - thousandths;
        if (gpuType < free.length) {
            free[gpuType] = Math.max(0, free[gpuType] - 1);
        }
    }

    /** Takes one container's room, once. A fraction goes where the kernel puts it: on the fullest GPU that has room. */
    void take(Resources shape, int fraction) {
        subtract(shape);
        if (fraction > 0) {
            int fullest = -1;
            for (int gpu = 0; gpu < remainders.length; gpu++) {
                fullest = remainders[gpu] >= fraction && (fullest < 0 || remainders[gpu] < remainders[fullest])
                        ? gpu
                        : fullest;
            }
            if (fullest < 0) {
                share(remainders.length - 1, fraction);
            } else {
                remainders[fullest] -= fraction;
            }
        }
    }

    double devices() {
        double devices = 0;
        for (int type = Resources.VCORES + 1; type < free.length; type++) {
            devices += (double) free[type];
        }
        for (int room : remainders) {
            devices += (double) room / GpuUnits.WHOLE;
        }
        return devices;
    }

    /**
     * The devices that are of use to one shape. Counting what its containers would use if they filled the node overlooks that
     * other shapes fill the gaps, and counting all that its next container could reach overlooks that memory and vcores run
     * out. This is halfway between.
     */
    double usableBy(DeviceShape wanted) {
        long fitting = wanted.fraction() == 0 ? Long.MAX_VALUE : placesFor(wanted.fraction());
        for (int type = 0; type < wanted.whole().length(); type++) {
            long each = wanted.whole().get(type);
            fitting = each > 0 ? Math.min(fitting, free[type] / each) : fitting;
        }
        return fitting == 0 ? 0 : ((double) fitting * wanted.devices() + withinReachOf(wanted)) / 2;
    }

    private double withinReachOf(DeviceShape wanted) {
        double devices = wanted.fraction() == 0 ? 0 : (double) free[gpuType];
        for (int type = Resources.VCORES + 1; type < wanted.whole().length(); type++) {
            devices += wanted.whole().get(type) > 0 ? (double) free[type] : 0;
        }
        for (int room : remainders) {
            devices += wanted.fraction() > 0 && room >= wanted.fraction() ? (double) room / GpuUnits.WHOLE : 0;
        }
        return devices;
    }

    private long placesFor(int fraction) {
        long places = free[gpuType] * (GpuUnits.WHOLE / fraction);
        for (int room : remainders) {
            places += room / fraction;
        }
        return places;
    }

    /** The smaller of the parts of the node's memory and vcores that are left. */
    double shareOf(Resources capacity) {
        return Math.min(
                (double) free[Resources.MEMORY] / (double) capacity.memory(),
                (double) free[Resources.VCORES] / (double) Math.max(1, capacity.vcores()));
    }
}
