package dev.bobbin.node.cgroup;

import java.util.Optional;
import java.util.OptionalLong;

/** What the kernel is to hold one container to. */
public record CgroupLimits(Optional<Memory> memory, Optional<Cpu> cpu) {
    /**
     * Sizes are in bytes.
     *
     * @param soft what it keeps when the machine is short of memory
     * @param swappiness from 0, never to swap, to 100
     */
    public record Memory(long hard, long soft, int swappiness) {}

    /**
     * A weight against other containers, and perhaps a ceiling.
     *
     * @param quota the processor time that it may use in each {@link #PERIOD}, in microseconds
     */
    public record Cpu(long vcores, OptionalLong quota) {
        public static final long PERIOD = 100_000;

        /** The weight on version 1's scale, which is Docker's too. */
        public long shares() {
            return Math.min(262_144, 1024 * Math.max(1, vcores));
        }

        /** The weight on version 2's scale. */
        long weight() {
            return Math.min(10_000, 100 * Math.max(1, vcores));
        }
    }
}
