package dev.bobbin.device.cdi.spec;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceUser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a vendor wants done to a container.
 *
 * @param edits those that the node can make
 * @param needsEngine whether there are others, such as hooks, which only Docker can make, and a container on the host does without
 * @param objections why no container can be given what the vendor wants
 */
public record CdiEdits(ContainerEdits edits, boolean needsEngine, List<String> objections) {
    public static final CdiEdits NONE = of(ContainerEdits.NONE);

    private static CdiEdits of(ContainerEdits edits) {
        return new CdiEdits(edits, false, List.of());
    }

    static CdiEdits forEngine() {
        return new CdiEdits(ContainerEdits.NONE, true, List.of());
    }

    public static CdiEdits objection(String cause) {
        return new CdiEdits(ContainerEdits.NONE, false, List.of(cause));
    }

    public static CdiEdits variable(String name, String value) {
        return name.matches("[A-Za-z_]\\w*") && value.indexOf(0) < 0
                ? of(ContainerEdits.of(DeviceAccess.of(Map.of(name, value))))
                : objection("its variable '" + name + "' cannot be set by a shell");
    }

    /** {@code permissions} has the letters of a device cgroup, or is empty for all. */
    public static CdiEdits file(Path onHost, Path inContainer, String permissions) {
        CdiEdits file = of(ContainerEdits.NONE.withFiles(List.of(new ContainerEdits.DeviceFile(onHost, inContainer))));
        return permissions.isEmpty() || (permissions.contains("r") && permissions.contains("w"))
                ? file
                : file.and(objection(onHost + " is to have the permissions '" + permissions
                        + "', and a node gives both r and w or neither"));
    }

    public static CdiEdits mount(Path onHost, Path inContainer, boolean isReadOnly) {
        List<DeviceAccess.Mount> mounts = List.of(new DeviceAccess.Mount(onHost, inContainer, isReadOnly));
        return of(ContainerEdits.of(new DeviceAccess(Map.of(), List.of(), mounts, Optional.empty())));
    }

    /** The specification has root's group ignored. */
    static CdiEdits group(long id) {
        return id == 0 ? NONE : of(ContainerEdits.NONE.withGroups(List.of(id)));
    }

    /** Where both set a variable, the later wins. */
    public CdiEdits and(CdiEdits later) {
        return new CdiEdits(
                edits.and(later.edits),
                needsEngine || later.needsEngine,
                Stream.concat(objections.stream(), later.objections.stream())
                        .distinct()
                        .toList());
    }

    /** The same, and if Docker is needed it is to look up these entries. */
    CdiEdits named(List<String> names) {
        return needsEngine ? new CdiEdits(edits.withCdiNames(names), true, objections) : this;
    }

    /** The device files on the host. */
    public List<Path> files() {
        return edits.files().stream()
                .map(ContainerEdits.DeviceFile::source)
                .distinct()
                .toList();
    }

    /**
     * On the host a device file keeps its own path, so a variable that lists it under another is given that.
     *
     * @throws IOException if there is an objection
     */
    public ContainerEdits applyTo(DeviceUser container) throws IOException {
        if (!objections.isEmpty()) {
            throw new IOException(objections.get(0));
        }
        if (container.isDocker()) {
            return edits;
        }
        Map<String, String> onHost = new HashMap<>();
        edits.files()
                .forEach(file ->
                        onHost.put(file.target().toString(), file.source().toString()));
        Map<String, String> environment = new HashMap<>(edits.access().environment());
        environment.replaceAll((name, value) -> Stream.of(value.split(",", -1))
                .map(entry -> onHost.getOrDefault(entry, entry))
                .collect(Collectors.joining(",")));
        return edits.and(ContainerEdits.of(DeviceAccess.of(environment)));
    }
}
