package dev.bobbin.resourcemanager.policy;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.state.StateFile;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the {@link PolicyState}, and keeps its choices and edited queues in the state directory. Only the holder of the {@link ChangeLock} sets it. */
final class PolicyStore {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyStore.class);

    private final PluginCatalog catalog;
    private final StateFile file;
    private volatile PolicyState state;
    private volatile String revision = newRevision();
    private final QueueSource queueSource;
    private volatile Optional<StoredQueues> editedQueues;
    private Optional<StoredQueues> savedQueues;
    private Properties saved;
    private QueueFiles queueFiles = new QueueFiles(Map.of());

    /** Begins with the choices of the last run. */
    PolicyStore(PluginCatalog catalog, Configuration configuration) throws IOException {
        this.catalog = catalog;
        file = new StateFile(
                configuration.stateDirectory().resolve("policies.properties"),
                "The policies in force. Change them with: bobbin policy use",
                "start with the configured policies");
        saved = file.read();
        queueSource = QueueSource.orFile(configuration.settings());
        savedQueues = StoredQueues.inForce(configuration);
        editedQueues = savedQueues;
        state = PolicyState.read(
                editedQueues.map(queues -> queues.in(configuration)).orElse(configuration), saved);
    }

    QueueSource queueSource() {
        return queueSource;
    }

    /** Empty while the queue file is in force. */
    Optional<StoredQueues> editedQueues() {
        return editedQueues;
    }

    /** For queues that have gone into the kernel. The next {@link #save} writes them. */
    void setEditedQueues(StoredQueues queues) {
        editedQueues = Optional.of(queues);
    }

    PolicyState state() {
        return state;
    }

    /** Stands for one state, and never for another, even in a later term. Read it before the state that it is to vouch for. */
    String revision() {
        return revision;
    }

    private static String newRevision() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    /** Refuses a request that was made in view of an earlier state. */
    void requireCurrent(ChangeRequest request) {
        if (!request.revision().isEmpty() && !request.revision().equals(revision)) {
            throw new PluginException(
                    PluginException.Fault.CONFLICT,
                    "The preview is outdated: the policies, plugins or queues have changed since. Nothing was done. Preview it again.");
        }
    }

    Path path() {
        return file.path();
    }

    /** Those of the queues in force. */
    QueueFiles queueFiles() {
        return queueFiles;
    }

    /** Returns a warning if the choices could not be saved: a change does not wait for a full disk. */
    Optional<String> set(PolicyState next) {
        Optional<PolicyContext> queues = next.queueOwner().map(LoadedPolicy::context);
        if (!queues.equals(state.queueOwner().map(LoadedPolicy::context))) {
            queueFiles = new QueueFiles(queues.map(PolicyContext::files).orElse(Map.of()));
        }
        state = next.limitedTo(catalog);
        revision = newRevision();
        try {
            save();
            return Optional.empty();
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
            return Optional.ofNullable(e.getMessage());
        }
    }

    /** For what has changed without a swap: a policy that the kernel dropped, or a plugin that has gone. */
    void set(PolicyChoices choices, RollbackChain rollbacks) {
        set(state.returnedTo(choices, rollbacks, List.of()));
    }

    /** For policies that have failed, and so are no way back of any sort. */
    void ruleOut(Predicate<Target> hasFailed) {
        set(state.with(state.proven().without(hasFailed))
                .returnedTo(state.choices(), state.rollbacks().without(hasFailed), List.of()));
    }

    /** Writes the choices and the edited queues, unless their files have them. Any thread may. */
    synchronized void save() throws IOException {
        Optional<StoredQueues> queues = editedQueues;
        if (queueSource == QueueSource.STORE && !queues.equals(savedQueues)) {
            queues.orElseThrow().write(state.configuration().stateDirectory());
            savedQueues = queues;
        }
        Properties current = state.toProperties();
        if (!current.equals(saved)) {
            try {
                file.write(current);
            } catch (IOException e) {
                throw new IOException("Cannot save the choice of policies in " + path() + ": " + e.getMessage(), e);
            }
            saved = current;
        }
    }
}
