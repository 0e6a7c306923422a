package dev.bobbin.node.cgroup;

/** How the kernel's limit on a container's memory stands. */
public enum MemoryLimit {
    /** The kernel enforces none. */
    NONE,
    HELD,
    /** The kernel has killed one of its processes for lack of memory. */
    HIT
}
