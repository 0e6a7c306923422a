package dev.bobbin.node.disk;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.Launch;
import java.nio.file.Path;

/** Paths relative to a local or a log directory. They are Hadoop's, because shuffle services rely on them. */
public final class DiskLayout {
    public static final Path PUBLIC_CACHE = Path.of("filecache");
    public static final Path USERS = Path.of("usercache");
    /** Where the node builds working directories, out of the containers' reach, and links to their pids. */
    public static final Path STAGING = Path.of("nmPrivate");

    private DiskLayout() {}

    public static Path user(String user) {
        return USERS.resolve(user);
    }

    public static Path privateCache(String user) {
        return user(user).resolve("filecache");
    }

    public static Path application(Launch launch) {
        return application(launch.user(), launch.id().application());
    }

    public static Path application(String user, ApplicationId application) {
        return user(user).resolve("appcache").resolve(application.toString());
    }

    /** Not in the application's directory, where its containers could lead the node astray. */
    public static Path applicationCache(String user, ApplicationId application) {
        return privateCache(user).resolve(application.toString());
    }

    public static Path workingDirectory(Launch launch) {
        return application(launch).resolve(launch.id().toString());
    }

    public static Path staging(ContainerId container) {
        return STAGING.resolve(container.toString());
    }

    public static Path logs(ApplicationId application) {
        return Path.of(application.toString());
    }

    /** Says who may read an application's logs. */
    public static Path viewers(ApplicationId application) {
        return logs(application).resolve(".viewers");
    }

    public static Path logs(ContainerId container) {
        return logs(container.application()).resolve(container.toString());
    }
}
