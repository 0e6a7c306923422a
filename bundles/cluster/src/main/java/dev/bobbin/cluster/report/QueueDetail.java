package dev.bobbin.cluster.report;

import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Headcount;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import java.util.List;
import java.util.Map;

/**
 * More of one queue in one partition than a {@link QueueReport} has.
 *
 * @param isDeclared whether the queue plan names it, rather than having created it
 * @param traits from {@link QueueRules#describe(QueueView)}
 */
public record QueueDetail(
        QueueTerms terms,
        Resources maximumAllocation,
        boolean isDeclared,
        Headcount headcount,
        Resources usedByMasters,
        Map<String, Object> traits,
        List<Member> users) {
    /** A user of a leaf. */
    public record Member(
            String name, Usage usage, Resources usedByMasters, Headcount headcount, Map<String, Object> traits) {}
}
