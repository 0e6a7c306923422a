package dev.bobbin.daemon;

import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service that starts a ResourceManager or a NodeManager. */
public interface Daemon {
    /** Returns once its servers answer. A start that fails leaves nothing open. */
    Running start(Configuration configuration) throws IOException;

    /** Looks for what would stop or degrade a start, and starts nothing. */
    void check(StartCheck check);

    /** A daemon that has started. */
    interface Running extends AutoCloseable {
        /**
         * Logs that it is up, and works until the thread is interrupted.
         *
         * @return the exit status, if it ends of its own accord
         * @throws DaemonException if it cannot go on
         */
        int await() throws InterruptedException;

        @Override
        void close();
    }

    /**
     * Runs a daemon until it ends or the thread is interrupted, and returns the exit status.
     *
     * @param name what the log calls it
     */
    static int run(String name, Supplier<? extends Daemon> daemon, Configuration configuration) throws IOException {
        Logger log = LoggerFactory.getLogger(Daemon.class);
        configuration.reportWarnings(log::warn);
        try (Running running = Startup.run(() -> daemon.get().start(configuration))) {
            return running.await();
        } catch (InterruptedException e) {
            log.info("The {} has stopped", name);
            return 0;
        }
    }
}
