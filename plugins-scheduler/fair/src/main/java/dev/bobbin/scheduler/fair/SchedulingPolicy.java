package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.PartitionView;
import java.util.Locale;
import java.util.Set;

/**
 * A {@code schedulingPolicy}. Those below their minimum get a negative rank, by how much of it they have; the others
 * rank by usage over weight; those without weight come last.
 */
enum SchedulingPolicy {
    /** Evens out memory. */
    FAIR,
    /** Evens out each one's largest share of any resource, and between equals the second largest. */
    DRF,
    /** Serves applications in the order of submission. */
    FIFO,
    /** Where the file names none: {@link #FAIR} under Hadoop's calculators, and otherwise the calculator's shares. */
    UNNAMED;

    private static final Set<String> HADOOPS_CALCULATORS = Set.of("dominant", "memory");

    private static final String PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.";

    static SchedulingPolicy parse(String text) {
        return switch (text.replace(PACKAGE, "").toLowerCase(Locale.ROOT)) {
            case "fair", "fairsharepolicy" -> FAIR;
            case "drf", "dominantresourcefairnesspolicy" -> DRF;
            case "fifo", "fifopolicy" -> FIFO;
            default -> throw new IllegalArgumentException("'" + text + "' is not one of fair, drf and fifo");
        };
    }

    static SchedulingPolicy parseForParent(String text) {
        SchedulingPolicy policy = parse(text);
        if (policy == FIFO) {
            throw new IllegalArgumentException("fifo can only be set on a leaf queue");
        }
        return policy;
    }

    /** Its name in Hadoop's REST interface. */
    String label() {
        return this == FAIR || this == UNNAMED ? "fair" : name();
    }

    /** Whether shares are of memory alone. */
    boolean isByMemory(PartitionView partition) {
        return this == FIFO || in(partition) == FAIR;
    }

    /** How much of the partition an amount is. */
    double measure(Resources amount, PartitionView partition) {
        Resources total = partition.total();
        return switch (in(partition)) {
            case FAIR, FIFO -> Resources.of(amount.memory()).dominantShareOf(total);
            case DRF -> amount.dominantShareOf(total);
            case UNNAMED -> partition.share(amount, total);
        };
    }

    private SchedulingPolicy in(PartitionView partition) {
        return this == UNNAMED && HADOOPS_CALCULATORS.contains(partition.calculator()) ? FAIR : this;
    }

    Rank rank(Resources used, Resources pending, Resources minimum, double weight, PartitionView partition) {
        Resources total = partition.total();
        return switch (in(partition)) {
            case FAIR -> {
                double memory = (double) used.memory();
                yield rank(memory, Math.min((double) minimum.memory(), memory + pending.memory()), memory, 0, weight);
            }
            case DRF -> byDominantShare(used, minimum, weight, total);
            case FIFO -> Rank.EQUAL;
            case UNNAMED -> {
                double share = partition.share(used, total);
                yield rank(share, partition.share(minimum.min(used.plus(pending)), total), share, 0, weight);
            }
        };
    }

    private static Rank byDominantShare(Resources used, Resources minimum, double weight, Resources total) {
        int dominant = Resources.MEMORY;
        double largest = 0;
        double second = 0;
        for (int type = 0; type < used.length(); type++) {
            double share = total.get(type) > 0 ? (double) used.get(type) / total.get(type) : 0;
            second = Math.max(second, Math.min(share, largest));
            if (share > largest) {
                largest = share;
                dominant = type;
            }
        }
        return rank((double) used.get(dominant), (double) minimum.get(dominant), largest, second, weight);
    }

    private static Rank rank(double held, double owed, double usage, double tieBreak, double weight) {
        if (held < owed) {
            return Rank.of(held / owed - 1);
        }
        return weight > 0 ? new Rank(usage / weight, tieBreak / weight) : new Rank(Double.POSITIVE_INFINITY, usage);
    }
}
