package dev.bobbin.api.device;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** All that is done to a container for its devices: a {@link DeviceAccess}, and what few devices need beyond that. Immutable. */
public final class ContainerEdits {
    /** Changes nothing. */
    public static final ContainerEdits NONE = of(DeviceAccess.of(Map.of()));

    private final DeviceAccess access;
    private final List<DeviceFile> files;
    private final List<Long> groups;
    private final List<String> cdiNames;

    private ContainerEdits(DeviceAccess access, List<DeviceFile> files, List<Long> groups, List<String> cdiNames) {
        this.access = Objects.requireNonNull(access);
        this.files = List.copyOf(files);
        this.groups = List.copyOf(groups);
        this.cdiNames = List.copyOf(cdiNames);
    }

    /** That access, and nothing else. */
    public static ContainerEdits of(DeviceAccess access) {
        return new ContainerEdits(access, List.of(), List.of(), List.of());
    }

    /**
     * A device file that a container may open.
     *
     * @param source its path on the host, where a container on the host finds it
     * @param target its path in a Docker container
     */
    public record DeviceFile(Path source, Path target) {}

    /** Variables, shared files, mounts and Docker's runtime. */
    public DeviceAccess access() {
        return access;
    }

    /** Files that it may open, each with its place in Docker. A file that is not among them keeps its path there. */
    public List<DeviceFile> files() {
        return files;
    }

    /** The ids of further groups for its processes. */
    public List<Long> groups() {
        return groups;
    }

    /**
     * Entries of the Container Device Interface, such as {@code example.com/tpu=0}, that Docker is to apply itself. This is how
     * a container gets hooks. They mean nothing on the host.
     */
    public List<String> cdiNames() {
        return cdiNames;
    }

    /** The same, with these {@link #files}. */
    public ContainerEdits withFiles(List<DeviceFile> others) {
        return new ContainerEdits(access, others, groups, cdiNames);
    }

    /** The same, with these {@link #groups}. */
    public ContainerEdits withGroups(List<Long> others) {
        return new ContainerEdits(access, files, others, cdiNames);
    }

    /** The same, with these {@link #cdiNames}. */
    public ContainerEdits withCdiNames(List<String> others) {
        return new ContainerEdits(access, files, groups, others);
    }

    /** Both, with nothing twice. Where both set a variable or Docker's runtime, the later wins. */
    public ContainerEdits and(ContainerEdits later) {
        Map<String, String> environment = new HashMap<>(access.environment());
        environment.putAll(later.access.environment());
        return new ContainerEdits(
                new DeviceAccess(
                        environment,
                        union(access.sharedNodes(), later.access.sharedNodes()),
                        union(access.mounts(), later.access.mounts()),
                        later.access.dockerRuntime().or(access::dockerRuntime)),
                union(files, later.files),
                union(groups, later.groups),
                union(cdiNames, later.cdiNames));
    }

    private static <T> List<T> union(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
