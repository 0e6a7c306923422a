package dev.bobbin.cluster.report;

import dev.bobbin.kernel.protocol.Usage;

/**
 * How an application is doing, as its user would say. YARN's state only tells of the master: an application is FINISHED when it has
 * reported its own failure, and RUNNING when it has registered and got nothing.
 */
public enum ApplicationStatus {
    /** Its master has not registered, or it asks for containers and has none besides its master's. */
    WAITING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED,
    /** It has finished without saying how. */
    ENDED;

    public static ApplicationStatus of(ApplicationReport application) {
        Usage usage = application.usage();
        boolean hasWorkers = usage.containers() > (application.isUnmanaged() ? 0 : 1);
        return switch (application.state()) {
            case ACCEPTED -> WAITING;
            case RUNNING -> usage.pendingContainers() > 0 && !hasWorkers ? WAITING : RUNNING;
            case FAILED -> FAILED;
            case KILLED -> KILLED;
            case FINISHED ->
                switch (application.finalStatus()) {
                    case SUCCEEDED -> SUCCEEDED;
                    case FAILED -> FAILED;
                    case KILLED -> KILLED;
                    case UNDEFINED, ENDED -> ENDED;
                };
        };
    }
}
