package dev.bobbin.cluster.report;

/** An application's own verdict on its work. */
public enum FinalStatus {
    UNDEFINED,
    SUCCEEDED,
    FAILED,
    KILLED,
    ENDED
}
