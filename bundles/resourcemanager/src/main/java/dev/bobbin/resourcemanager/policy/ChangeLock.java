package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.daemon.Threads;
import dev.bobbin.host.PluginException;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Lets changes happen one at a time, each after the automatic rollbacks that are due. It is reentrant. */
final class ChangeLock implements ClusterListener, AutoCloseable {
    /** Work that needs the lock. It is run again from the start if a policy in force fails before it commits. */
    interface Change<T, E extends Exception> {
        T make() throws E;
    }

    private final PolicySwapper swapper;
    private final AutomaticRollback rollback;

    /** One waiting task is enough, as it deals with every failure so far. */
    private final ThreadPoolExecutor rollbackThread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            Threads.named("policy-rollback"),
            new ThreadPoolExecutor.DiscardPolicy());

    ChangeLock(PolicySwapper swapper) {
        this.swapper = swapper;
        rollback = new AutomaticRollback(swapper);
    }

    @Override
    public void policyFailed(PolicyReport.Failure failure) {
        swapper.failures().add(failure);
        rollbackThread.execute(() -> call(() -> true));
    }

    synchronized <T, E extends Exception> T call(Change<T, E> change) throws E {
        while (true) {
            rollback.run();
            try {
                return change.make();
            } catch (PolicySwapper.StaleChangeException e) {
                // Each time, one more policy has been ruled out, so this ends.
            }
        }
    }

    /** As {@link #call(Change)}, unless the request is outdated. It enters a refusal in the history. */
    <T, E extends Exception> T call(Action action, Subject subject, ChangeRequest request, Change<T, E> change)
            throws E {
        try {
            return call(() -> {
                swapper.store().requireCurrent(request);
                return change.make();
            });
        } catch (ConfigurationException | PluginException e) {
            swapper.history().add(PolicyEvent.refusal(action, subject, request, e));
            throw e;
        }
    }

    @Override
    public void close() {
        rollbackThread.shutdown();
    }
}
