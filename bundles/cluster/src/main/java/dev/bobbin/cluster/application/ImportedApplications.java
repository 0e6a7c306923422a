package dev.bobbin.cluster.application;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Completes the records that came from Hadoop's store. That has a queue's name as it was submitted, where a record has the path, and no
 * normalised ask for the master.
 */
record ImportedApplications(Kernel kernel, AskValidator asks) {
    static boolean isComplete(LiveApplication live, Submission submission) {
        return isPath(live.queue()) && live.masterRows().isEmpty() == submission.isUnmanaged();
    }

    private static boolean isPath(String queue) {
        return queue.startsWith(QueueSpec.ROOT + ".");
    }

    /** The leaf that the rules choose, if it goes by the name, or else the only one that does. Without either, it is one that drains. */
    String path(String queue, Applicant applicant) {
        if (isPath(queue)) {
            return queue;
        }
        QueueChoice choice = kernel.rules().choose(applicant, kernel.ledger().queues());
        String chosen = choice instanceof QueueChoice.Created created
                ? created.leaf().path()
                : choice instanceof QueueChoice.Existing existing
                        ? onlyLeaf(existing.name()).orElse("")
                        : "";
        return isNamed(chosen, queue) ? chosen : onlyLeaf(queue).orElse(QueueSpec.ROOT + "." + queue);
    }

    private Optional<String> onlyLeaf(String name) {
        List<String> paths = kernel.ledger().queues().named(name.substring(name.lastIndexOf('.') + 1)).stream()
                .filter(QueueSpec::isLeaf)
                .map(QueueSpec::path)
                .filter(path -> isNamed(path, name))
                .toList();
        return paths.size() == 1 ? Optional.of(paths.get(0)) : Optional.empty();
    }

    /** Hadoop keeps the submitter's spelling where a rule's choice differs from it only in case. */
    private static boolean isNamed(String path, String name) {
        return ("." + path).toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT));
    }

    /** An ask that could not be made now stays as it is, since its master may be running. */
    List<AskRow> masterRows(Submission submission, Queue leaf) {
        List<AskRow> rows = ClientHandler.masterRows(submission);
        String home = submission.partition().orElse(leaf.spec().defaultPartition());
        try {
            return asks.normalise(rows, leaf, home);
        } catch (KernelException refusal) {
            return rows.stream()
                    .map(row -> row.in(
                            row.location().equals(AskRow.ANYWHERE)
                                    ? row.partition().orElse(home)
                                    : PartitionView.DEFAULT))
                    .toList();
        }
    }

    /** One without attempts was taken by no queue, and keeps the name that it asked for. */
    EndedApplication complete(EndedApplication ended) {
        ApplicationReport report = ended.report();
        return isPath(report.queue()) || ended.attempts().isEmpty()
                ? ended
                : onlyLeaf(report.queue())
                        .map(path -> new EndedApplication(
                                report.withQueue(path),
                                ended.ownership(),
                                ended.attempts(),
                                ended.nodesUsed(),
                                ended.endedContainers()))
                        .orElse(ended);
    }
}
