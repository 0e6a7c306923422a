package dev.bobbin.ranker.stranding;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.Arrays;
import java.util.List;

/** What a node has left. One placement may look at hundreds, so each {@code of} overwrites this one and returns it. */
final class FreeResources {
    private final GpuUnits gpus;
    // A type that the cluster lacks has a negative index.
    private final int gpuType;
    private final int milliType;
    /** By type. Has only the GPUs that are wholly free, and no thousandths. */
    private long[] free;
    /** The thousandths that are left on each GPU that is shared. */
    private int[] remainders = new int[0];

    private int shared;

    FreeResources(ResourceTypes types) {
        gpus = types.gpus();
        gpuType = types.indexOf(ResourceType.GPU).orElse(-1);
        milliType = types.indexOf(ResourceType.GPU_MILLI).orElse(-1);
        free = new long[types.size()];
    }

    FreeResources of(NodeView node) {
        of(node.capacity()).subtract(node.used());
        List<Integer> inUse = node.sharedGpus();
        for (int gpu = 0; gpu < inUse.size(); gpu++) {
            share(inUse.get(gpu));
        }
        return this;
    }

    FreeResources of(Resources amounts) {
        return of(amounts, amounts.memory(), amounts.vcores());
    }

    FreeResources of(Resources devices, long memory, long vcores) {
        if (free.length < devices.length()) {
            free = new long[devices.length()];
        }
        free[Resources.MEMORY] = memory;
        free[Resources.VCORES] = vcores;
        for (int type = Resources.VCORES + 1; type < free.length; type++) {
            free[type] = type == milliType ? 0 : devices.get(type);
        }
        shared = 0;
        return this;
    }

    private void subtract(Resources amount) {
        for (int type = 0; type < free.length; type++) {
            free[type] = Math.max(0, free[type] - amount.get(type));
        }
    }

    private void share(int thousandths) {
        if (shared == remainders.length) {
            remainders = Arrays.copyOf(remainders, shared + 1);
        }
        remainders[shared++] = GpuUnits.WHOLE - thousandths;
        free[gpuType] = Math.max(0, free[gpuType] - 1);
    }

    /** Takes one container's room. A fraction goes where the kernel puts it: on the fullest GPU that has room. */
    void take(Resources shape) {
        subtract(shape);
        int fraction = gpus.fraction(shape);
        if (fraction > 0) {
            int fullest = -1;
            for (int gpu = 0; gpu < shared; gpu++) {
                fullest = remainders[gpu] >= fraction && (fullest < 0 || remainders[gpu] < remainders[fullest])
                        ? gpu
                        : fullest;
            }
            if (fullest < 0) {
                share(fraction);
            } else {
                remainders[fullest] -= fraction;
            }
        }
    }

    long memory() {
        return free[Resources.MEMORY];
    }

    long vcores() {
        return free[Resources.VCORES];
    }

    /** Without memory and vcores. */
    Resources wholeDevices() {
        long[] devices = free.clone();
        Arrays.fill(devices, 0, Resources.VCORES + 1, 0);
        return Resources.of(devices);
    }

    long digestWithoutMemory(long before) {
        long digest = before;
        for (int type = Resources.VCORES; type < free.length; type++) {
            digest = Memo.digest(digest, free[type]);
        }
        for (int gpu = 0; gpu < shared; gpu++) {
            digest = Memo.digest(digest, remainders[gpu]);
        }
        return digest;
    }

    double devices() {
        double devices = 0;
        for (int type = Resources.VCORES + 1; type < free.length; type++) {
            devices += (double) free[type];
        }
        for (int gpu = 0; gpu < shared; gpu++) {
            devices += (double) remainders[gpu] / GpuUnits.WHOLE;
        }
        return devices;
    }

    /**
     * The devices that are of use to one shape. Counting what its containers would use if they filled the node overlooks that
     * other shapes fill the gaps, and counting all that its next container could reach overlooks that memory and vcores run
     * out. This is halfway between.
     */
    double usableBy(DeviceShape wanted) {
        long fitting = placesFor(wanted);
        return fitting == 0 ? 0 : ((double) fitting * wanted.devices() + withinReachOf(wanted)) / 2;
    }

    /** How many containers of a shape fit. */
    long placesFor(DeviceShape wanted) {
        return places(wanted, Resources.MEMORY);
    }

    /** The same, if memory and vcores did not matter. */
    long placesByDevices(DeviceShape wanted) {
        return places(wanted, Resources.VCORES + 1);
    }

    private long places(DeviceShape wanted, int firstType) {
        long fitting = wanted.fraction() == 0 ? Long.MAX_VALUE : placesForFraction(wanted.fraction());
        for (int type = firstType; type < wanted.whole().length(); type++) {
            long each = wanted.whole().get(type);
            fitting = each > 0 ? Math.min(fitting, free[type] / each) : fitting;
        }
        return fitting;
    }

    private long placesForFraction(int fraction) {
        long places = free[gpuType] * (GpuUnits.WHOLE / fraction);
        for (int gpu = 0; gpu < shared; gpu++) {
            places += remainders[gpu] / fraction;
        }
        return places;
    }

    private double withinReachOf(DeviceShape wanted) {
        double devices = wanted.fraction() == 0 ? 0 : (double) free[gpuType];
        for (int type = Resources.VCORES + 1; type < wanted.whole().length(); type++) {
            devices += wanted.whole().get(type) > 0 ? (double) free[type] : 0;
        }
        for (int gpu = 0; wanted.fraction() > 0 && gpu < shared; gpu++) {
            devices += remainders[gpu] >= wanted.fraction() ? (double) remainders[gpu] / GpuUnits.WHOLE : 0;
        }
        return devices;
    }
}
