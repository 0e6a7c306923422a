package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.Device;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How well each pair of GPUs is connected, and the choice that follows from it. */
final class Interconnect {
    static final Interconnect UNKNOWN = new Interconnect(Map.of(), Map.of(), List.of());

    /** Every subset of this many devices is tried. No server has more whole GPUs. */
    private static final int MOST_CANDIDATES = 16;

    /** Outweighs any link: a job on unequal GPUs runs at the pace of the slowest. */
    private static final int SAME_MODEL = 100_000;

    private static final int ONE_NVLINK = 100;
    private static final Map<String, Integer> PCI_PATHS =
            Map.of("PIX", 50, "PXB", 40, "PHB", 30, "NODE", 20, "SYS", 10, "SOC", 10);
    private static final Pattern NVLINKS = Pattern.compile("NV(\\d{1,2})");

    private final Map<List<String>, Integer> links;
    private final Map<String, String> numaNodes;
    private final Map<String, String> linkGroups = new HashMap<>();

    private Interconnect(Map<List<String>, Integer> links, Map<String, String> numaNodes, List<String> ids) {
        this.links = links;
        this.numaNodes = numaNodes;
        groupByLinks(ids);
    }

    /** A GPU joins the first group to all of which it has an NVLink. A group is named after its first GPU. */
    private void groupByLinks(List<String> ids) {
        List<List<String>> groups = new ArrayList<>();
        for (String id : ids) {
            groups.stream()
                    .filter(group ->
                            group.stream().allMatch(other -> links.getOrDefault(List.of(id, other), 0) >= ONE_NVLINK))
                    .findFirst()
                    .ifPresentOrElse(group -> group.add(id), () -> groups.add(new ArrayList<>(List.of(id))));
        }
        groups.stream()
                .filter(group -> group.size() > 1)
                .forEach(group -> group.forEach(id -> linkGroups.put(id, group.get(0))));
    }

    /** Empty for a GPU that is linked to no other. */
    String linkGroupOf(String id) {
        return linkGroups.getOrDefault(id, "");
    }

    /** Empty if they are not known. */
    String numaNodesOf(String id) {
        return numaNodes.getOrDefault(id, "");
    }

    /** Reads the matrix of {@code nvidia-smi topo -m}, if it has a row for each of the ids. */
    static Optional<Interconnect> parse(String matrix, List<String> ids) {
        List<List<String>> rows = matrix.lines()
                .map(line -> List.of(line.strip().split("\\s+")))
                .filter(cells -> cells.get(0).matches("GPU\\d+") && cells.contains("X"))
                .toList();
        if (rows.size() != ids.size() || rows.stream().anyMatch(cells -> cells.size() <= ids.size())) {
            return Optional.empty();
        }
        Map<List<String>, Integer> links = new HashMap<>();
        Map<String, String> numaNodes = new HashMap<>();
        for (int from = 0; from < ids.size(); from++) {
            numaNodes.put(ids.get(from), numaAffinity(rows.get(from)));
            for (int to = 0; to < ids.size(); to++) {
                links.put(
                        List.of(ids.get(from), ids.get(to)),
                        worth(rows.get(from).get(to + 1)));
            }
        }
        return Optional.of(new Interconnect(links, numaNodes, ids));
    }

    /** After its links, a row has the GPU's processors and then, with newer drivers, its NUMA nodes. */
    private static String numaAffinity(List<String> row) {
        return row.stream()
                .skip(1)
                .dropWhile(cell -> cell.equals("X") || worth(cell) > 0)
                .skip(1)
                .limit(1)
                .filter(cell -> cell.matches("\\d[\\d,-]*"))
                .findFirst()
                .orElse("");
    }

    private static int worth(String link) {
        Matcher nvlinks = NVLINKS.matcher(link);
        return nvlinks.matches() ? ONE_NVLINK * Integer.parseInt(nvlinks.group(1)) : PCI_PATHS.getOrDefault(link, 0);
    }

    /**
     * The set that is best connected within itself. Of equal sets it is the one least connected to the GPUs left, so
     * that a small container does not break up a pair.
     */
    List<Device> choose(List<Device> free, int count) {
        // MIG devices, which have several files, cannot talk to each other.
        List<Device> whole =
                free.stream().filter(device -> device.nodes().size() == 1).toList();
        List<Device> suitable = count > 1 && whole.size() >= count ? whole : free;
        if (count > MOST_CANDIDATES) {
            return suitable.subList(0, count);
        }
        List<Device> candidates = suitable.stream().limit(MOST_CANDIDATES).toList();
        int[][] affinity = candidates.stream()
                .map(from ->
                        candidates.stream().mapToInt(to -> affinity(from, to)).toArray())
                .toArray(int[][]::new);
        int best = IntStream.range(0, 1 << candidates.size())
                .filter(set -> Integer.bitCount(set) == count)
                .mapToObj(set -> new Choice(set, between(set, set, affinity), between(set, ~set, affinity)))
                .min(Comparator.comparingInt(Choice::within).reversed().thenComparingInt(Choice::toTheRest))
                .orElseThrow()
                .set();
        return BitSet.valueOf(new long[] {best}).stream()
                .mapToObj(candidates::get)
                .toList();
    }

    /** A set of candidates, a bit for each. */
    private record Choice(int set, int within, int toTheRest) {}

    private int affinity(Device from, Device to) {
        boolean isAlike =
                Objects.equals(from.attributes().get("model"), to.attributes().get("model"));
        return (isAlike ? SAME_MODEL : 0) + links.getOrDefault(List.of(from.id(), to.id()), 0);
    }

    private static int between(int some, int others, int[][] affinity) {
        int sum = 0;
        for (int from = 0; from < affinity.length; from++) {
            for (int to = 0; to < affinity.length; to++) {
                sum += (some >> from & others >> to & 1) * affinity[from][to];
            }
        }
        return sum;
    }
}
