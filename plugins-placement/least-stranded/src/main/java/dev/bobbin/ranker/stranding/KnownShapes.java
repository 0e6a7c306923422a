package dev.bobbin.ranker.stranding;

import java.util.List;
import java.util.stream.LongStream;

/** The devices that are of no use to the shapes that have been asked for, averaged by how often each has. */
final class KnownShapes implements Stranding {
    /** For so few shapes, a result is found sooner than it is looked up. */
    private static final int FEW_SHAPES = 2;
    /** If a node's devices do for more containers of a shape, its steps are not listed. */
    private static final int MOST_STEPS = 256;

    private final DeviceShape[] shapes;
    private final double weights;
    /** The amounts of memory at which one more container of some shape fits, ascending. Between two, the result is the same. */
    private final long[] steps;

    private final Memo memo;
    private final long seed;

    KnownShapes(List<DeviceShape> wanted, FreeResources allDevices, Memo memo) {
        this.memo = memo;
        seed = memo.newSeed();
        shapes = wanted.toArray(DeviceShape[]::new);
        weights = wanted.stream().mapToDouble(DeviceShape::frequency).reduce(0, Double::sum);
        steps = wanted.stream().anyMatch(shape -> allDevices.placesByDevices(shape) > MOST_STEPS)
                ? new long[0]
                : wanted.stream()
                        .flatMapToLong(shape -> LongStream.rangeClosed(0, allDevices.placesByDevices(shape))
                                .map(count -> count * shape.whole().memory()))
                        .sorted()
                        .distinct()
                        .toArray();
    }

    @Override
    public double of(FreeResources free) {
        if (shapes.length <= FEW_SHAPES) {
            return compute(free);
        }
        long digest = free.digestWithoutMemory(Memo.digest(seed, stepBelow(free.memory())));
        double stranded = memo.get(digest);
        if (Double.isNaN(stranded)) {
            stranded = compute(free);
            memo.put(digest, stranded);
        }
        return stranded;
    }

    /** Unlike the JDK's binary search, this one compiles to code without a branch that the processor must guess. */
    private long stepBelow(long memory) {
        if (steps.length == 0) {
            return memory;
        }
        int low = 0;
        for (int span = steps.length; span > 1; span -= span / 2) {
            int middle = low + span / 2;
            low = steps[middle] <= memory ? middle : low;
        }
        return steps[low];
    }

    private double compute(FreeResources free) {
        double usable = 0;
        for (DeviceShape wanted : shapes) {
            usable += wanted.frequency() * free.usableBy(wanted);
        }
        return Math.max(0, free.devices() - usable / weights);
    }

    /** What is not needed by as many of any one shape as fit can be spared. Beyond that, some shape loses a place. */
    @Override
    public Margin marginOf(FreeResources free) {
        long memory = 0;
        long vcores = 0;
        double leastLoss = Double.POSITIVE_INFINITY;
        for (DeviceShape wanted : shapes) {
            long places = free.placesFor(wanted);
            if (places > 0) {
                memory = Math.max(memory, places * wanted.whole().memory());
                vcores = Math.max(vcores, places * wanted.whole().vcores());
                leastLoss = Math.min(leastLoss, wanted.frequency() * wanted.devices() / 2 / weights);
            }
        }
        double loss = Double.isInfinite(leastLoss) ? 0 : leastLoss;
        return new Margin(spare(free.memory(), memory), spare(free.vcores(), vcores), loss, loss, loss);
    }

    /** Vcores that nothing needs can be taken even where none are left. */
    private static double spare(long free, long needed) {
        return needed == 0 ? Long.MAX_VALUE : free - needed;
    }
}
