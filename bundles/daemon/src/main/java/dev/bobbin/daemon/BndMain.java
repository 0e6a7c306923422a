package dev.bobbin.daemon;

import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** What bnd's launcher calls on its main thread: the daemon of a {@code .bndrun} file. The distribution's launcher never asks for it. */
@Component(property = "main.thread=true")
public final class BndMain implements Callable<Integer> {
    private final Daemon daemon;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile @Nullable Thread running;

    @Activate
    public BndMain(@Reference Daemon daemon) {
        this.daemon = daemon;
    }

    @Override
    public Integer call() throws IOException {
        running = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
        try {
            return Daemon.run("daemon", () -> daemon, Configuration.load(Path.of(System.getProperty("bobbin.conf"))));
        } finally {
            running = null;
            ended.complete(true);
        }
    }

    /** Holds back the end of the framework, or of the JVM, until the daemon has stopped. */
    @Deactivate
    void stop() {
        Thread thread = running;
        if (thread != null) {
            thread.interrupt();
            ended.join();
        }
    }
}
