package dev.bobbin.client.job;

import dev.bobbin.api.cluster.ContainerId;
import java.io.IOException;
import java.util.Locale;

/** Where a job's output and notices go. Output arrives on several threads, in whole lines; all else on the job's own. */
public interface JobListener {
    /** The two streams of a container, which are also the names of its logs. */
    enum Channel {
        STDOUT,
        STDERR;

        String file() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Takes lines from a container. Failing ends the job. */
    void write(Channel channel, byte[] lines) throws IOException;

    /** Something that the user should know now, such as a long wait. */
    void notice(String message);

    /** A node has accepted a container. Nothing more is started until this returns. */
    default void started(ContainerId container) throws IOException {}
}
