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
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** All that an active ResourceManager offers its clients, over RPC and over HTTP alike. */
public record ClientServices(
        ApplicationControl control, ApplicationReports applications, AccessChecks access, ClusterReports cluster) {
    /**
     * Call it before the cluster resumes, so that the applications that are recovered count toward the limits.
     *
     * @param admission amends a submission, or throws a {@link KernelException} to refuse it
     * @param tokenCheck throws a {@link KernelException} for a submission whose tokens cannot be kept alive
     * @param parts gets what must be closed when the ResourceManager stops being the active one
     */
    public static ClientServices create(
            Configuration configuration,
            ClusterLoop loop,
            ApplicationStore store,
            Identities identities,
            UnaryOperator<Submission> admission,
            Consumer<Submission> tokenCheck,
            Components parts) {
        Settings settings = configuration.settings();
        ClusterReports cluster = parts.add(new ClusterReports(loop, store, configuration.stateDirectory()));
        AuditLog audit = new AuditLog(configuration.stateDirectory());
        AccessChecks access = new AccessChecks(loop, identities, audit);
        SubmissionRules rules = new SubmissionRules(configuration);
        rules.watch().ifPresent(parts::add);
        Submissions submissions =
                new Submissions(loop, store, settings, rules, identities::user, admission, tokenCheck);
        return new ClientServices(
                new ApplicationControl(loop, store, access, submissions, audit),
                new ApplicationReports(loop, access, settings),
                access,
                cluster);
    }

    /** Reads the settings and the files that {@link #create} does. */
    public static void check(Configuration configuration) {
        new SubmissionLimits(configuration.settings());
        new SubmissionRules(configuration);
    }
}
