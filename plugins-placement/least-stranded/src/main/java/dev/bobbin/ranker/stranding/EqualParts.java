package dev.bobbin.ranker.stranding;

import dev.bobbin.api.resource.Resources;

/** For want of any known shape, each device is taken to need its equal part of the node's memory and vcores. */
record EqualParts(Resources capacity, double devices) implements Stranding {
    @Override
    public double of(FreeResources free) {
        return Math.max(0, free.devices() - shareOf(free) * devices);
    }

    @Override
    public Margin marginOf(FreeResources free) {
        double needed = Math.min(shareOf(free), free.devices() / devices);
        return new Margin(
                (double) free.memory() - needed * memory(),
                (double) free.vcores() - needed * vcores(),
                devices / memory(),
                devices / vcores(),
                needed * devices);
    }

    /** The smaller of the parts of the node's memory and vcores that are left. */
    private double shareOf(FreeResources free) {
        return Math.min((double) free.memory() / memory(), (double) free.vcores() / vcores());
    }

    private double memory() {
        return (double) Math.max(1, capacity.memory());
    }

    private double vcores() {
        return (double) Math.max(1, capacity.vcores());
    }
}
