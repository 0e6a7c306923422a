package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import java.util.List;

/**
 * A 64-bit digest of a set of containers, in any order. A heartbeat lists all that a node runs, and comparing digests
 * spares looking each of them up.
 */
final class ContainerSetDigest {
    private long sum;

    static ContainerSetDigest of(List<ContainerId> containers) {
        ContainerSetDigest digest = new ContainerSetDigest();
        containers.forEach(digest::add);
        return digest;
    }

    void add(ContainerId container) {
        sum += hash(container);
    }

    void remove(ContainerId container) {
        sum -= hash(container);
    }

    boolean matches(ContainerSetDigest other) {
        return sum == other.sum;
    }

    private static long hash(ContainerId container) {
        ApplicationId application = container.application();
        long attempt = ((long) application.sequence() << Integer.SIZE)
                + container.attempt().number();
        return scramble(scramble(scramble(application.cluster()) + attempt) + container.number());
    }

    /** The finaliser of the SplitMix64 generator, in which every input bit affects every output bit. */
    private static long scramble(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
