package dev.bobbin.cli.run;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.client.Transport;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.client.ApplicationMaster;
import dev.bobbin.hadoop.client.ApplicationSpec;
import dev.bobbin.hadoop.client.ContainerGroup;
import dev.bobbin.hadoop.client.UnmanagedApplication;
import dev.bobbin.hadoop.client.YarnClients;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Takes a job from submission to its end, and leaves no application behind however that comes. */
public final class JobRunner {
    private final UnmanagedApplication application;
    private final Audience audience;
    private final Transport transport;
    private final LongSupplier nanos;

    JobRunner(UnmanagedApplication application, Transport transport, Audience audience, LongSupplier nanos) {
        this.application = application;
        this.audience = audience;
        this.transport = transport;
        this.nanos = nanos;
    }

    /**
     * Returns when every container has ended. Interrupting the thread kills the application.
     *
     * @throws IOException or {@link CommandException} if the job is refused or cut short
     */
    public static Outcome run(Job job, YarnClients clients, Configuration cluster, Audience audience)
            throws IOException {
        try (UnmanagedApplication application = clients.newApplication(cluster)) {
            return new JobRunner(application, Transport.of(cluster), audience, System::nanoTime).run(job);
        }
    }

    Outcome run(Job job) throws IOException {
        ApplicationSpec spec = job.spec(application.resourceTypes());
        List<Resources> nodes = application.nodeSizes();
        Resources room = Job.room(application.resourceTypes(), spec.size());
        Wait wait = new Wait(nanos);
        if (!nodes.isEmpty() && nodes.stream().noneMatch(room::fitsIn)) {
            wait.doubt();
        }
        try {
            List<ContainerGroup> groups = application.submit(spec);
            try (Supervisor supervisor =
                    new Supervisor(transport, job, groups, application, register(), audience, wait)) {
                wait.restart();
                return supervisor.run();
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
        Pace pace = new Pace();
        Wait wait = new Wait(nanos);
        while (true) {
            Optional<ApplicationMaster> master = application.tryToRegister();
            if (master.isPresent()) {
                return master.get();
            }
            wait.mention("its turn in the queue", application, audience);
            Thread.sleep(pace.pauseMillis());
        }
    }

    private CommandException interrupted() {
        try {
            application.kill("Its client was interrupted.");
            return new CommandException("Interrupted; killed " + application.id() + ".");
        } catch (IOException e) {
            return new CommandException("Interrupted, but could not kill " + application.id() + ". " + e.getMessage());
        }
    }
}
