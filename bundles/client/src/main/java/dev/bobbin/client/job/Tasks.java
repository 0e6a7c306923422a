package dev.bobbin.client.job;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.client.yarn.ApplicationMaster.Completion;
import dev.bobbin.client.yarn.ApplicationMaster.Grant;
import dev.bobbin.client.yarn.ContainerGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The state of a job: which indexes still need a container, and what became of the others. */
final class Tasks {
    /** How many containers one index may lose before it counts as failed. */
    static final int MAX_LOSSES = 4;

    /** What the cluster does to a container through no fault of its command. */
    private static final Map<Integer, String> LOSSES = Map.of(
            ExitStatus.ABORTED, "was lost",
            ExitStatus.DISKS_FAILED, "was lost with its node's disks",
            ExitStatus.PREEMPTED, "was preempted",
            ExitStatus.STOPPED_BY_RESOURCE_MANAGER, "was stopped by the cluster",
            ExitStatus.STOPPED_AFTER_APPLICATION, "was stopped by its node");

    /** A NodeManager quotes the end of stderr, which the user has just seen. */
    private static final Pattern QUOTED_STDERR = Pattern.compile("Last \\d+ bytes of stderr.*", Pattern.DOTALL);

    private static final int MOST_NAMED = 10;

    /** An index in the container that runs it. */
    record Task(int index, Grant container) {}

    private final int count;
    private final Consumer<String> notices;
    private final List<ContainerGroup> groups;
    private final List<Deque<Integer>> waiting = new ArrayList<>();
    private final int[] losses;
    private final SortedSet<Integer> failed = new TreeSet<>();
    private int succeeded;

    /** Indexes run through the groups in their order. */
    Tasks(List<ContainerGroup> groups, Consumer<String> notices) {
        this.groups = groups;
        this.notices = notices;
        int next = 0;
        for (ContainerGroup group : groups) {
            waiting.add(IntStream.range(next, next + group.count())
                    .boxed()
                    .collect(Collectors.toCollection(ArrayDeque::new)));
            next += group.count();
        }
        count = next;
        losses = new int[count];
    }

    int count() {
        return count;
    }

    List<Integer> waitingByGroup() {
        return waiting.stream().map(Deque::size).toList();
    }

    int waiting() {
        return waiting.stream().mapToInt(Deque::size).sum();
    }

    Optional<String> tagOf(Task task) {
        return Optional.of(groups.get(task.container().group()).tag()).filter(tag -> !tag.isEmpty());
    }

    boolean areOver() {
        return succeeded + failed.size() == count;
    }

    float progress() {
        return (float) (succeeded + failed.size()) / count;
    }

    /** Gives a container the next index. Empty if it is surplus. */
    Optional<Task> assign(Grant container) {
        return Optional.ofNullable(waiting.get(container.group()).poll()).map(index -> new Task(index, container));
    }

    /** Tells the containers' lines apart, where there are several. */
    String prefix(Task task) {
        return count == 1 ? "" : "[" + task.index() + "] ";
    }

    void notStarted(Task task, String cause) {
        lose(task, "did not start", cause);
    }

    /** Takes in a completion, with the cause if the container's output is incomplete. */
    void ended(Task task, Completion completion, Optional<String> unread) {
        int status = completion.status();
        String diagnostics =
                QUOTED_STDERR.matcher(completion.diagnostics()).replaceFirst("").strip();
        String loss = LOSSES.get(status);
        if (loss != null) {
            lose(task, loss + " (status " + status + ")", diagnostics);
        } else if (status != ExitStatus.SUCCESS) {
            fail(task, "failed with status " + status, diagnostics);
        } else if (unread.isPresent()) {
            fail(
                    task,
                    "succeeded, but its output could not be read from "
                            + task.container().httpAddress(),
                    unread.get() + ". Try: bobbin logs " + task.container().id().application());
        } else {
            succeeded++;
        }
    }

    private void lose(Task task, String what, String cause) {
        if (++losses[task.index()] < MAX_LOSSES) {
            waiting.get(task.container().group()).addFirst(task.index());
            tell(task, what + ", so another is asked for", cause);
        } else {
            fail(task, what + ", and is the last of " + MAX_LOSSES + " tries", cause);
        }
    }

    private void fail(Task task, String what, String cause) {
        failed.add(task.index());
        tell(task, what, cause);
    }

    private void tell(Task task, String what, String cause) {
        notices.accept(prefix(task) + task.container().id() + " on "
                + task.container().node() + " " + what + (cause.isEmpty() ? "." : ": " + cause));
    }

    JobResult outcome(ApplicationId application) {
        String named = failed.stream()
                .limit(MOST_NAMED)
                .map(index -> "[" + index + "]")
                .collect(Collectors.joining(" "));
        String summary = failed.size() + " of " + count + " containers failed: " + named
                + (failed.size() > MOST_NAMED ? " ..." : "");
        return new JobResult(
                application,
                failed.isEmpty() ? Optional.empty() : Optional.of(summary),
                IntStream.of(losses).sum());
    }
}
