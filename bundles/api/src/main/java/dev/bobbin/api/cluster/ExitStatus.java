package dev.bobbin.api.cluster;

/** The statuses that YARN reports in place of a process's own exit code. */
public final class ExitStatus {
    /** The process ended by itself, and well. */
    public static final int SUCCESS = 0;
    /** Released, expired, or lost with its node. */
    public static final int ABORTED = -100;

    /** Too few of its node's directories were usable. */
    public static final int DISKS_FAILED = -101;

    /** Killed to make room for another. */
    public static final int PREEMPTED = -102;

    /** Killed by its node for using too much virtual memory. */
    public static final int VIRTUAL_MEMORY_EXCEEDED = -103;

    /** Killed by its node for using more memory than it was granted. */
    public static final int PHYSICAL_MEMORY_EXCEEDED = -104;

    /** Its ApplicationMaster asked the node to stop it. */
    public static final int STOPPED_BY_MASTER = -105;

    /** The ResourceManager told the node to stop it. */
    public static final int STOPPED_BY_RESOURCE_MANAGER = -106;

    /** It was still running when its application ended. */
    public static final int STOPPED_AFTER_APPLICATION = -107;
    /** Killed by its node for writing too many logs. */
    public static final int LOGS_EXCEEDED = -109;

    /** The process has not exited, or never started. */
    public static final int NONE = -1000;

    private ExitStatus() {}
}
