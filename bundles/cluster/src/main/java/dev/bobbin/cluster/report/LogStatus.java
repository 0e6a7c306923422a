package dev.bobbin.cluster.report;

/** How far the aggregation of an application's logs has come, on one node or on all. The names are YARN's. */
public enum LogStatus {
    DISABLED,
    NOT_START,
    RUNNING,
    /** An upload from the running application has failed, and will be tried again. */
    RUNNING_WITH_FAILURE,
    SUCCEEDED,
    FAILED,
    TIME_OUT
}
