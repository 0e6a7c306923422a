package dev.bobbin.cluster.protocol;

/** An application's own verdict on its work. */
public enum FinalStatus {
    UNDEFINED,
    SUCCEEDED,
    FAILED,
    KILLED,
    ENDED
}
