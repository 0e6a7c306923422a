package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.host.PluginException;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.Event;
import dev.bobbin.resourcemanager.history.Event.Action;
import dev.bobbin.resourcemanager.history.Event.Subject;
import dev.bobbin.resourcemanager.history.History;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets swaps, refreshes, removals and the guard's rollbacks happen one at a time, each on the outcome of all before it. */
final class Turns implements ClusterListener, AutoCloseable {
    private final Stage stage;
    private final History history;
    private final Guard guard;

    /** One waiting call is enough, as it deals with every failure so far. */
    private final ThreadPoolExecutor guardsThread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            work -> {
                Thread thread = new Thread(work, "policy-guard");
                thread.setDaemon(true);
                return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());

    /** A policy failed while a change was prepared, which might therefore bring it back. */
    private static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Turns(Stage stage, History history) {
        this.stage = stage;
        this.history = history;
        guard = new Guard(stage, history);
    }

    @Override
    public void policyFailed(PolicyReport.Failure failure) {
        guard.hear(failure);
        guardsThread.execute(() -> take(() -> true));
    }

    /** Makes a change in its turn. It starts over if the guard has had to step in before its {@link #put}. */
    synchronized <T> T take(Supplier<T> change) {
        while (true) {
            guard.catchUp();
            try {
                return change.get();
            } catch (Overtaken e) {
                // Each time, one more policy has been ruled out, so this ends.
            }
        }
    }

    /** As {@link #take(Supplier)}, and enters a refusal in the history. */
    <T> T take(Action action, Subject subject, ChangeRequest request, Supplier<T> change) {
        try {
            return take(change);
        } catch (ConfigurationException | PluginException e) {
            history.add(Event.refusal(action, subject, request, String.valueOf(e.getMessage())));
            throw e;
        }
    }

    /** {@link Stage#put}, for use within a turn. */
    List<Swap> put(Lineup lineup, Action action, ChangeRequest request) {
        return stage.put(lineup, action, request, () -> {
            if (guard.isBehind()) {
                throw new Overtaken();
            }
        });
    }

    @Override
    public void close() {
        guardsThread.shutdown();
    }
}
