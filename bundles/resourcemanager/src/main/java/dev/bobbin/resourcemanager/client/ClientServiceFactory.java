package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ClientServices;
import java.util.function.Consumer;

/** Makes the services for clients. */
public final class ClientServiceFactory {
    private ClientServiceFactory() {}

    /**
     * Call it before the cluster resumes, so that the applications that are recovered count toward the limits.
     *
     * @param tokenCheck throws a {@link KernelException} for a submission whose tokens cannot be kept alive
     * @param parts gets what must be closed when the ResourceManager stops being the active one
     */
    public static ClientServices create(
            Configuration configuration,
            ClusterLoop loop,
            ApplicationStore store,
            Identities identities,
            Consumer<Submission> tokenCheck,
            Components parts) {
        Settings settings = configuration.settings();
        ClusterReporter cluster = parts.add(new ClusterReporter(loop, store));
        AuditLog audit = new AuditLog(configuration.stateDirectory());
        Authorizer authorizer = new Authorizer(loop, identities, audit);
        Submissions submissions = new Submissions(loop, store, settings, tokenCheck);
        return new ClientServices(
                new ApplicationController(loop, store, authorizer, submissions, audit),
                new ApplicationReporter(loop, authorizer, settings),
                authorizer,
                cluster);
    }
}
