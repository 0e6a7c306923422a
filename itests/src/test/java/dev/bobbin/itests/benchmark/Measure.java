package dev.bobbin.itests.benchmark;

/** What is done to a ResourceManager under traffic, and measured. */
interface Measure {
    /** Called once, when the traffic has started. */
    default void prepare(Trial trial) throws Exception {
        trial.settle();
    }

    /** One run, which reports each of its figures. */
    void run(Trial trial) throws Exception;

    /** Whether the ResourceManager can serve other loads afterwards. */
    default boolean leavesItUsable() {
        return true;
    }
}
