package dev.bobbin.scheduler.capacity;

/** The names of the scheduler's properties. */
final class CapacityKeys {
    static final String FILE = "capacity-scheduler.xml";
    static final String PREFIX = "yarn.scheduler.capacity.";
    static final String QUEUES = "queues";
    static final String CAPACITY = "capacity";
    static final String MAXIMUM_CAPACITY = "maximum-capacity";
    static final String USER_LIMIT_FACTOR = "user-limit-factor";
    static final String MINIMUM_USER_PERCENT = "minimum-user-limit-percent";
    static final String MASTER_PERCENT = "maximum-am-resource-percent";

    static final String PRIORITY_RIGHTS = "acl_application_max_priority";
    static final String LABELS = "accessible-node-labels";
    static final String MAXIMUM_APPLICATIONS = "maximum-applications";
    static final String PARALLEL_APPLICATIONS = "max-parallel-apps";
    static final String FLEXIBLE_CREATION = "auto-queue-creation-v2.";
    static final String MANAGED_CREATION = "auto-create-child-queue.";
    static final String MANAGED_TEMPLATE = "leaf-queue-template.";

    /** Stands for any name in the path of a template. */
    static final String WILDCARD = "*";

    private CapacityKeys() {}

    static String of(String path, String name) {
        return PREFIX + path + "." + name;
    }
}
