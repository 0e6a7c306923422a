package dev.bobbin.cluster.report;

/** An application's own account of its result. */
public enum FinalStatus {
    UNDEFINED,
    SUCCEEDED,
    FAILED,
    KILLED,
    ENDED
}
