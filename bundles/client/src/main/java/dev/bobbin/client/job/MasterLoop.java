package dev.bobbin.client.job;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.Transport;
import dev.bobbin.client.job.Tasks.Task;
import dev.bobbin.client.yarn.ApplicationMaster;
import dev.bobbin.client.yarn.ApplicationMaster.Allocation;
import dev.bobbin.client.yarn.ApplicationMaster.Completion;
import dev.bobbin.client.yarn.ApplicationMaster.Grant;
import dev.bobbin.client.yarn.ApplicationMaster.Launch;
import dev.bobbin.client.yarn.ContainerGroup;
import dev.bobbin.client.yarn.UnmanagedApplication;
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
final class MasterLoop implements AutoCloseable {
    private static final int FORWARDER_THREADS = 8;
    private static final long FINAL_READ_MILLIS = 1000;

    private record Running(Task task, OutputForwarder forwarder) {}

    private final ShellJob job;
    private final UnmanagedApplication application;
    private final ApplicationMaster master;
    private final JobListener listener;
    private final Transport transport;
    private final WaitNotices wait;
    private final Tasks tasks;
    private final PollInterval interval = new PollInterval();
    private final Map<ContainerId, Running> running = new HashMap<>();
    private final Map<ContainerId, Completion> draining = new HashMap<>();
    private final BlockingQueue<Running> drained = new LinkedBlockingQueue<>();
    private final List<ContainerId> surplus = new ArrayList<>();

    /** Daemons, since one may be stuck in a write to a pager when the job is killed. */
    private final ScheduledExecutorService forwarders = Executors.newScheduledThreadPool(FORWARDER_THREADS, work -> {
        Thread thread = new Thread(work, "job-output");
        thread.setDaemon(true);
        return thread;
    });

    MasterLoop(
            Transport transport,
            ShellJob job,
            List<ContainerGroup> groups,
            UnmanagedApplication application,
            ApplicationMaster master,
            JobListener listener,
            WaitNotices wait) {
        this.job = job;
        this.application = application;
        this.master = master;
        this.listener = listener;
        this.transport = transport;
        this.wait = wait;
        tasks = new Tasks(groups, listener::notice);
    }

    JobResult run() throws IOException, InterruptedException {
        while (!tasks.areOver()) {
            Allocation allocation = master.heartbeat(tasks.waitingByGroup(), List.copyOf(surplus), tasks.progress());
            surplus.clear();
            if (!allocation.granted().isEmpty() || tasks.waiting() == 0) {
                wait.restart();
            }
            start(allocation.granted());
            allocation.ended().forEach(this::drain);
            int waiting = tasks.waiting();
            if (waiting > 0) {
                wait.reportIfDue(waiting == 1 ? "a container" : waiting + " containers", application, listener);
            }
            for (Running each = drained.poll(interval.pauseMillis(), TimeUnit.MILLISECONDS);
                    each != null;
                    each = drained.poll()) {
                complete(each);
            }
        }
        JobResult outcome = tasks.outcome(application.id());
        master.unregister(outcome.failure().isEmpty(), outcome.failure().orElse(""));
        return outcome;
    }

    private void start(List<Grant> granted) throws IOException, InterruptedException {
        List<Task> assigned = new ArrayList<>();
        for (Grant container : granted) {
            tasks.assign(container).ifPresentOrElse(assigned::add, () -> surplus.add(container.id()));
            interval.reset();
        }
        Map<ContainerId, String> failures =
                master.start(assigned.stream().map(this::launch).toList());
        for (Task task : assigned) {
            ContainerId id = task.container().id();
            String failure = failures.get(id);
            if (failure == null) {
                follow(task);
                listener.started(id);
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

    @SuppressWarnings("FutureReturnValueIgnored") // complete() takes the result.
    private void follow(Task task) {
        Running container = new Running(
                task, OutputForwarder.start(transport, task.container(), tasks.prefix(task), listener, forwarders));
        running.put(task.container().id(), container);
        container.forwarder().done().whenComplete((unread, failure) -> drained.add(container));
    }

    /** Containers that we released are reported too, and any may be reported twice. */
    private void drain(Completion completion) {
        Running container = running.remove(completion.id());
        if (container != null) {
            draining.put(completion.id(), completion);
            container.forwarder().drain();
        }
    }

    private void complete(Running container) {
        Optional<String> unread;
        try {
            unread = container.forwarder().done().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        Task task = container.task();
        tasks.ended(
                task, Objects.requireNonNull(draining.remove(task.container().id())), unread);
        interval.reset();
    }

    /** A job that is cut short still shows the end of its output, if that can be had quickly. */
    @Override
    public void close() {
        running.values().forEach(container -> container.forwarder().drain());
        CompletableFuture.allOf(running.values().stream()
                        .map(container -> container.forwarder().done())
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(FINAL_READ_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(lateOrFailed -> null)
                .join();
        forwarders.shutdownNow();
    }
}
