package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.Resources;

/**
 * What a node has measured to be in use, whatever has been granted.
 *
 * @param machine all of its processes, with the processor time in processors
 * @param containers its containers' processes, with the processor time in vcores
 * @param hardware the machine's memory and processors; none if the node has not said
 */
public record Utilisation(Load machine, Load containers, Resources hardware) {
    public static final Utilisation NONE = new Utilisation(Load.NONE, Load.NONE, Resources.NONE);

    /** Memory in mebibytes, and processor time. */
    public record Load(int physicalMemory, int virtualMemory, float cpu) {
        public static final Load NONE = new Load(0, 0, 0);
    }

    /** As large a part of what the node offers as is in use of the machine's memory. */
    public long memoryOf(Resources capacity) {
        return scaled(machine.physicalMemory, hardware.memory(), capacity.memory());
    }

    /** As large a part of what the node offers as is in use of the machine's processors. */
    public long vcoresOf(Resources capacity) {
        return scaled(machine.cpu, hardware.vcores(), capacity.vcores());
    }

    // Hadoop's nodes give a negative figure for what they cannot measure yet.
    private static long scaled(double used, long present, long offered) {
        return Math.max(0, (long) (present > 0 ? used * offered / present : used));
    }
}
