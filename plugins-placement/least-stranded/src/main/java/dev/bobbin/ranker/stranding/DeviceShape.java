package dev.bobbin.ranker.stranding;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;

/**
 * A shape with devices, worked out once for all the nodes that are costed against it.
 *
 * @param whole the shape without thousandths
 * @param fraction the thousandths of a GPU that it shares, or zero
 * @param devices how many it holds in all. Every custom resource type counts as one
 */
record DeviceShape(Resources whole, int fraction, double devices, double frequency) {
    static DeviceShape of(Demand.Entry entry, GpuUnits gpus) {
        Resources whole = gpus.wholeOnly(entry.shape());
        int fraction = gpus.fraction(entry.shape());
        return new DeviceShape(
                whole, fraction, devicesIn(whole) + (double) fraction / GpuUnits.WHOLE, entry.frequency());
    }

    static boolean hasDevices(Resources amount) {
        return amount.length() > Resources.VCORES + 1;
    }

    /** Of an amount without thousandths. */
    static double devicesIn(Resources amount) {
        double devices = 0;
        for (int type = Resources.VCORES + 1; type < amount.length(); type++) {
            devices += (double) amount.get(type);
        }
        return devices;
    }
}
