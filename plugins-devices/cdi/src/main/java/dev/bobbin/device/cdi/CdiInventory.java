package dev.bobbin.device.cdi;

import dev.bobbin.api.device.Device;
import dev.bobbin.device.cdi.spec.CdiCatalog;
import dev.bobbin.device.cdi.spec.ControlFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the devices among the entries of one kind. A file lists whatever can be asked for: one GPU under several names, each of its
 * possible parts, and all GPUs together. The devices are the smallest entries that have no file in common.
 */
final class CdiInventory {
    private static final String ALL = "all";

    private record Candidate(CdiCatalog.Entry entry, List<Path> files) {}

    private CdiInventory() {}

    static List<Device> of(List<CdiCatalog.Entry> entries, String type) {
        List<Candidate> candidates = candidates(entries);
        Map<Path, Candidate> owners = new HashMap<>();
        Map<String, Device> devices = new HashMap<>();
        for (Candidate next : candidates.stream()
                .sorted(Comparator.comparing(each -> each.files().size()))
                .toList()) {
            List<Candidate> rivals = next.files().stream()
                    .map(owners::get)
                    .filter(Objects::nonNull)
                    .toList();
            Device device = new Device(
                    next.entry().qualifiedName(),
                    type,
                    next.files(),
                    Map.of(),
                    next.entry().objection());
            if (rivals.isEmpty()) {
                next.files().forEach(file -> owners.put(file, next));
                devices.put(device.id(), device);
            } else if (rivals.stream().noneMatch(rival -> next.files().containsAll(rival.files()))) {
                // Neither another name for a device nor a group of them. It is listed so that its other files are
                // closed.
                devices.put(
                        device.id(),
                        device.withheldBecause(
                                "it shares a file with " + rivals.get(0).entry().qualifiedName()));
            }
        }
        return entries.stream()
                .flatMap(entry -> Stream.ofNullable(devices.get(entry.qualifiedName())))
                .toList();
    }

    /** Each with the files that are its own. Beside entries that have such files, one without is no device. */
    private static List<Candidate> candidates(List<CdiCatalog.Entry> entries) {
        List<Candidate> named = entries.stream()
                .filter(entry -> entries.size() == 1 || !entry.name().equals(ALL))
                .map(entry -> new Candidate(
                        entry,
                        entry.own().files().stream()
                                .map(CdiInventory::resolved)
                                .distinct()
                                .toList()))
                .toList();
        Set<Path> shared =
                ControlFiles.among(named.stream().map(Candidate::files).toList());
        List<Candidate> withFiles = named.stream()
                .map(each -> new Candidate(
                        each.entry(),
                        each.files().stream()
                                .filter(file -> !shared.contains(file))
                                .toList()))
                .filter(each -> !each.files().isEmpty())
                .toList();
        return withFiles.isEmpty() ? named : withFiles;
    }

    /** Two entries may reach one file by different links. The node withholds a device whose file is missing. */
    static Path resolved(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException missing) {
            return file;
        }
    }
}
