package dev.bobbin.cluster.query;

import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.ledger.Ask;
import java.util.stream.Collectors;

/** What an explanation adds for an ask that needs certain GPUs. */
final class GpuRemarks {
    private static final int MOST_KINDS = 8;

    private GpuRemarks() {}

    /** A sentence, or nothing. */
    static String on(Ask ask, Refusal refusal) {
        if (refusal.reason() == Refusal.Reason.NO_SUCH_GPUS) {
            String kinds = ask.partition().nodes().stream()
                    .flatMap(node -> node.gpuPools().stream())
                    .map(GpuRemarks::kind)
                    .distinct()
                    .sorted()
                    .limit(MOST_KINDS)
                    .collect(Collectors.joining("; "));
            return kinds.isEmpty()
                    ? " No node tells what GPUs it has, which takes Bobbin's NodeManager and a GPU plugin."
                    : " The nodes have: " + kinds + ".";
        }
        boolean isShortage = refusal.reason() == Refusal.Reason.NO_ROOM && refusal.outlook() == Refusal.Outlook.NOT_NOW;
        return isShortage && !ask.gpuNeeds().isNone() ? " Only " + ask.gpuNeeds() + " count as free." : "";
    }

    private static String kind(GpuPool pool) {
        return (pool.model().isEmpty() ? "an unknown model" : pool.model())
                + (pool.memoryMb() == 0 ? "" : " with " + pool.memoryMb() + " MB")
                + (pool.linkGroup().isEmpty() ? "" : ", linked");
    }
}
