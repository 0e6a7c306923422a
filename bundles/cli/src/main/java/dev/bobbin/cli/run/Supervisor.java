package dev.bobbin.cli.run;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cli.run.Tasks.Task;
import dev.bobbin.client.Transport;
import dev.bobbin.hadoop.client.ApplicationMaster;
import dev.bobbin.hadoop.client.ApplicationMaster.Ending;
import dev.bobbin.hadoop.client.ApplicationMaster.Launch;
import dev.bobbin.hadoop.client.ApplicationMaster.Lease;
import dev.bobbin.hadoop.client.ApplicationMaster.News;
import dev.bobbin.hadoop.client.ContainerGroup;
import dev.bobbin.hadoop.client.UnmanagedApplication;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The master's loop: asks for containers, starts them, and sees each one's output through before it counts as ended. */
final class Supervisor implements AutoCloseable {
    private static final int RELAY_THREADS = 8;
    private static final long LAST_WORDS_MILLIS = 1000;

    private record Running(Task task, Relay relay) {}

    private final Job job;
    private final UnmanagedApplication application;
    private final ApplicationMaster master;
    private final Audience audience;
    private final Transport transport;
    private final Wait wait;
    private final Tasks tasks;
    private final Pace pace = new Pace();
    private final Map<ContainerId, Running> running = new HashMap<>();
    private final Map<ContainerId, Ending> draining = new HashMap<>();
    private final BlockingQueue<Running> drained = new LinkedBlockingQueue<>();
    private final List<ContainerId> surplus = new ArrayList<>();

    /** Daemons, since one may be stuck in a write to a pager when the job is killed. */
    private final ScheduledExecutorService relays = Executors.newScheduledThreadPool(RELAY_THREADS, work -> {
        Thread thread = new Thread(work, "relay");
        thread.setDaemon(true);
        return thread;
    });

    Supervisor(
            Transport transport,
            Job job,
            List<ContainerGroup> groups,
            UnmanagedApplication application,
            ApplicationMaster master,
            Audience audience,
            Wait wait) {
        this.job = job;
        this.application = application;
        this.master = master;
        this.audience = audience;
        this.transport = transport;
        this.wait = wait;
        tasks = new Tasks(groups, audience::notice);
    }

    Outcome run() throws IOException, InterruptedException {
        while (!tasks.areOver()) {
            News news = master.heartbeat(tasks.waitingByGroup(), List.copyOf(surplus), tasks.progress());
            surplus.clear();
            if (!news.granted().isEmpty() || tasks.waiting() == 0) {
                wait.restart();
            }
            start(news.granted());
            news.ended().forEach(this::drain);
            int waiting = tasks.waiting();
            if (waiting > 0) {
                wait.mention(waiting == 1 ? "a container" : waiting + " containers", application, audience);
            }
            for (Running each = drained.poll(pace.pauseMillis(), TimeUnit.MILLISECONDS);
                    each != null;
                    each = drained.poll()) {
                settle(each);
            }
        }
        Outcome outcome = tasks.outcome(application.id());
        master.unregister(outcome.failure().isEmpty(), outcome.failure().orElse(""));
        return outcome;
    }

    private void start(List<Lease> granted) throws IOException, InterruptedException {
        List<Task> assigned = new ArrayList<>();
        for (Lease container : granted) {
            tasks.assign(container).ifPresentOrElse(assigned::add, () -> surplus.add(container.id()));
            pace.somethingHappened();
        }
        Map<ContainerId, String> failures =
                master.start(assigned.stream().map(this::launch).toList());
        for (Task task : assigned) {
            ContainerId id = task.container().id();
            String failure = failures.get(id);
            if (failure == null) {
                follow(task);
                audience.started(id);
            } else {
                surplus.add(id);
                tasks.notStarted(task, failure);
            }
        }
    }

    private Launch launch(Task task) {
        Map<String, String> environment = new HashMap<>(job.environment());
        environment.put("BOBBIN_INDEX", Integer.toString(task.index()));
        environment.put("BOBBIN_COUNT", Integer.toString(tasks.count()));
        tasks.tagOf(task).ifPresent(tag -> environment.put("BOBBIN_TAG", tag));
        return new Launch(task.container(), job.command().text(), environment);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // settle() takes the result.
    private void follow(Task task) {
        Running container =
                new Running(task, Relay.start(transport, task.container(), tasks.prefix(task), audience, relays));
        running.put(task.container().id(), container);
        container.relay().done().whenComplete((unread, failure) -> drained.add(container));
    }

    /** Containers that we released are reported too, and any may be reported twice. */
    private void drain(Ending ending) {
        Running container = running.remove(ending.id());
        if (container != null) {
            draining.put(ending.id(), ending);
            container.relay().drain();
        }
    }

    private void settle(Running container) {
        Optional<String> unread;
        try {
            unread = container.relay().done().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        Task task = container.task();
        tasks.ended(
                task, Objects.requireNonNull(draining.remove(task.container().id())), unread);
        pace.somethingHappened();
    }

    /** A job that is cut short still shows its last words, if they can be had quickly. */
    @Override
    public void close() {
        running.values().forEach(container -> container.relay().drain());
        CompletableFuture.allOf(running.values().stream()
                        .map(container -> container.relay().done())
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(LAST_WORDS_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(lateOrFailed -> null)
                .join();
        relays.shutdownNow();
    }
}
