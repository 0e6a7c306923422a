package dev.bobbin.resourcemanager.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.PluginException;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Changes Capacity's queues without their file. An edit is checked, rehearsed, stored and entered in the history as any change
 * of policy is, and reads no site file again. A refusal is a {@link ConfigurationException}. Thread-safe.
 */
public final class QueueEditor {
    /**
     * What an edit would do, and the properties after it.
     *
     * @param basis a digest of the edit, and of the queues, policies and settings on which it was tried
     */
    public record EditPreview(StoredQueues queues, RefreshPreview effect, String basis) {}

    private final PolicySwapper swapper;
    private final ChangeLock lock;
    private final PolicyTrials trials;
    private final Runnable awaitStored;
    private final PolicyStore store;

    QueueEditor(PolicySwapper swapper, ChangeLock lock, PolicyTrials trials, Runnable awaitStored) {
        this.swapper = swapper;
        this.lock = lock;
        this.trials = trials;
        this.awaitStored = awaitStored;
        store = swapper.store();
    }

    /** As the setting was at the start. */
    public QueueSource source() {
        return store.queueSource();
    }

    /** Before the first edit, these are the file's as it is now, with version 1. */
    public StoredQueues current() {
        PolicyState state = store.state();
        if (state.queueOwner()
                .filter(owner -> owner.context().hasRead(QueueSource.FILE_NAME))
                .isEmpty()) {
            throw new ConfigurationException("The queues in force are not from " + QueueSource.FILE_NAME
                    + ". Edit their scheduler's own file, and run: bobbin refresh");
        }
        return store.editedQueues()
                .orElseGet(() -> new StoredQueues(1, state.configuration().declaredOnDisk(QueueSource.FILE_NAME)));
    }

    /** It changes nothing, and so works under any {@link #source}. */
    public EditPreview preview(QueueEdit edit) {
        // First, so that a change during the dry run outdates it.
        String basis = basis(edit);
        StoredQueues next = after(edit);
        return new EditPreview(next, trials.dryRun(run -> run.of(changeTo(next))), basis);
    }

    private String basis(QueueEdit edit) {
        PolicyState state = store.state();
        List<String> settings = state.configuration().settings().all().stream()
                .map(setting -> setting.key() + "=" + setting.value())
                .sorted()
                .toList();
        String all = List.of(edit, current(), new TreeMap<>(state.toProperties()), settings)
                .toString();
        return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString();
    }

    /** Returns the warnings, once the queues are in force and stored. */
    public List<String> apply(QueueEdit edit, ChangeRequest request) {
        return apply(edit, () -> after(edit), request);
    }

    /** Like {@link #apply}, but throws a {@link PluginException} unless all is as it was for the {@link #preview} with that basis. */
    public List<String> applyAsPreviewed(QueueEdit edit, String basis, ChangeRequest request) {
        return apply(
                edit,
                () -> {
                    if (!basis(edit).equals(basis)) {
                        throw new PluginException(
                                PluginException.Fault.CONFLICT,
                                "The preview is outdated: the queues, policies or settings have changed since. Preview the edit again.");
                    }
                    return after(edit);
                },
                request);
    }

    private List<String> apply(QueueEdit edit, Supplier<StoredQueues> queues, ChangeRequest request) {
        return Stream.concat(put(queues, request, edit.summary()).stream(), edit.warnings().stream())
                .toList();
    }

    /** Like {@link #apply}, with the file as it is now in the place of all earlier edits. */
    public List<String> resetToFile(ChangeRequest request) {
        return put(
                () -> new StoredQueues(
                        current().version() + 1, store.state().configuration().declaredOnDisk(QueueSource.FILE_NAME)),
                request,
                "reset to " + QueueSource.FILE_NAME);
    }

    private List<String> put(Supplier<StoredQueues> queues, ChangeRequest by, String summary) {
        ChangeRequest request =
                new ChangeRequest(by.who(), by.reason().isEmpty() ? summary : by.reason() + ": " + summary);
        List<String> warnings = lock.call(Action.EDIT, Subject.NONE, request, () -> {
            requireEditable();
            StoredQueues next = queues.get();
            PendingChange change = changeTo(next);
            swapper.apply(change, Action.EDIT, request);
            store.setEditedQueues(next);
            return change.warnings();
        });
        awaitStored.run();
        return warnings;
    }

    /** Throws unless the site lets queues be edited without their file. */
    public void requireEditable() {
        if (source() == QueueSource.FILE) {
            throw new ConfigurationException("The queues are kept in " + QueueSource.FILE_NAME
                    + ". Edit it and run 'bobbin refresh', or set " + QueueSource.KEY
                    + " to leveldb and restart the ResourceManager.");
        }
        QueueEditRights.requireAny(store.state().configuration().settings());
    }

    private StoredQueues after(QueueEdit edit) {
        StoredQueues current = current();
        return new StoredQueues(current.version() + 1, edit.applyTo(current.properties(), this::childrenInForce));
    }

    /** The site files, or the scheduler's default, may declare queues too. */
    private List<String> childrenInForce(String path) {
        return store.state().queueOwner().flatMap(owner -> owner.policy().plan()).stream()
                .flatMap(plan -> below(plan.root(), path))
                .map(child -> child.path().substring(path.length() + 1))
                .toList();
    }

    private static Stream<QueueSpec> below(QueueSpec queue, String path) {
        return queue.path().equals(path)
                ? queue.children().stream()
                : queue.children().stream().flatMap(child -> below(child, path));
    }

    private PendingChange changeTo(StoredQueues queues) {
        PolicyState state = store.state();
        return PendingChange.forQueues(swapper.loader(), state, queues.in(state.configuration()));
    }
}
