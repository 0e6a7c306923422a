package dev.bobbin.kernel;

/**
 * How hard the kernel's thread is pressed.
 *
 * @param waitingCalls those in its inbox
 * @param busyShare the fraction of the last minute for which it was not waiting for work
 * @param abandonedThreads its predecessors that are still stuck in a policy. Only a restart is sure to end them
 */
public record LoopReport(int waitingCalls, double busyShare, int abandonedThreads) {
    /** From this many abandoned threads on, a host should try no new policy. */
    public static final int MAX_ABANDONED = 8;
}
