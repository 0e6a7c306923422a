package dev.bobbin.client.job;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.Transport;
import dev.bobbin.client.yarn.ApplicationMaster;
import dev.bobbin.client.yarn.ApplicationSpec;
import dev.bobbin.client.yarn.ContainerGroup;
import dev.bobbin.client.yarn.UnmanagedApplication;
import dev.bobbin.client.yarn.YarnClients;
import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Takes a job from submission to its end, and leaves no application behind however that comes. */
public final class JobRunner {
    /** How the ResourceManager's diagnostics tell of a change to the submission. */
    private static final String AMENDED = "The admission policy ";

    private final UnmanagedApplication application;
    private final JobListener listener;
    private final Transport transport;
    private final LongSupplier nanos;

    JobRunner(UnmanagedApplication application, Transport transport, JobListener listener, LongSupplier nanos) {
        this.application = application;
        this.listener = listener;
        this.transport = transport;
        this.nanos = nanos;
    }

    /**
     * Returns when every container has ended. Interrupting the thread kills the application.
     *
     * @throws IOException or {@link JobException} if the job is refused or cut short
     */
    public static JobResult run(ShellJob job, YarnClients clients, Configuration cluster, JobListener listener)
            throws IOException {
        try (UnmanagedApplication application = clients.newApplication(cluster)) {
            return new JobRunner(application, Transport.of(cluster), listener, System::nanoTime).run(job);
        }
    }

    JobResult run(ShellJob job) throws IOException {
        ApplicationSpec spec = job.spec(application.resourceTypes());
        List<Resources> nodes = application.nodeSizes();
        Resources room = ShellJob.room(application.resourceTypes(), spec.size());
        WaitNotices wait = new WaitNotices(nanos);
        if (!nodes.isEmpty() && nodes.stream().noneMatch(room::fitsIn)) {
            wait.noNodeFits();
        }
        try {
            List<ContainerGroup> groups = application.submit(spec);
            try (MasterLoop loop = new MasterLoop(transport, job, groups, application, register(), listener, wait)) {
                wait.restart();
                return loop.run();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (IOException | RuntimeException e) {
            // Hadoop turns an interrupt into whatever failure it was about to cause, and leaves the flag set.
            if (Thread.interrupted()) {
                throw interrupted();
            }
            try {
                // Only what is unchecked comes from this end, as when the reader of the output has had enough.
                if (e instanceof IOException) {
                    application.fail(String.valueOf(e.getMessage()));
                } else {
                    application.kill("Given up by its client: " + e.getMessage());
                }
            } catch (IOException unreachable) {
                e.addSuppressed(unreachable);
            }
            throw e;
        }
    }

    private ApplicationMaster register() throws IOException, InterruptedException {
        PollInterval interval = new PollInterval();
        WaitNotices wait = new WaitNotices(nanos);
        while (true) {
            Optional<ApplicationMaster> master = application.tryToRegister();
            if (master.isPresent()) {
                application
                        .diagnostics()
                        .lines()
                        .filter(line -> line.startsWith(AMENDED))
                        .forEach(listener::notice);
                return master.get();
            }
            wait.reportIfDue("its turn in the queue", application, listener);
            Thread.sleep(interval.pauseMillis());
        }
    }

    private JobException interrupted() {
        try {
            application.kill("Its client was interrupted.");
            return new JobException("Interrupted; killed " + application.id() + ".");
        } catch (IOException e) {
            return new JobException("Interrupted, but could not kill " + application.id() + ". " + e.getMessage());
        }
    }
}
