package dev.bobbin.resourcemanager.membership;

/** Where a heartbeat stands, by the id of the last response that its sender has seen. */
public enum HeartbeatOrder {
    /** The sender has the last response. */
    NEXT,
    /** The last response was lost, and must be sent again. */
    REPEAT,
    OUT_OF_STEP;

    public static HeartbeatOrder of(int requestId, int lastResponseId) {
        if (requestId == lastResponseId) {
            return NEXT;
        }
        return after(requestId) == lastResponseId ? REPEAT : OUT_OF_STEP;
    }

    /** Ids wrap around to zero. */
    public static int after(int id) {
        return (id + 1) & Integer.MAX_VALUE;
    }
}
