package dev.bobbin.node.device;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.DeviceAccess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What all device plugins together want for one container.
 *
 * @param environment variables that win over the application's
 * @param allowed the files of its own devices, and those that their holders share
 * @param denied the files of every other device that the node knows; none where isolation is waived. One may be missing
 * @param mounts host paths to bring into a Docker container
 * @param dockerRuntime the runtime that Docker must use
 * @param extras what few devices need
 */
public record DeviceGrant(
        Map<String, String> environment,
        List<Path> allowed,
        List<Path> denied,
        List<DeviceAccess.Mount> mounts,
        Optional<String> dockerRuntime,
        Optional<DeviceExtras> extras) {
    public static final DeviceGrant NONE =
            new DeviceGrant(Map.of(), List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());

    public DeviceGrant {
        environment = Map.copyOf(environment);
        allowed = List.copyOf(allowed);
        denied = List.copyOf(denied);
        mounts = List.copyOf(mounts);
    }

    /** Each allowed file, with its place in a Docker container. */
    public List<ContainerEdits.DeviceFile> files() {
        List<ContainerEdits.DeviceFile> files =
                new ArrayList<>(extras.orElse(DeviceExtras.NONE).files());
        Set<Path> placed = files.stream().map(ContainerEdits.DeviceFile::source).collect(Collectors.toSet());
        allowed.stream()
                .filter(file -> !placed.contains(file))
                .forEach(file -> files.add(new ContainerEdits.DeviceFile(file, file)));
        return files;
    }

    /** See {@link ContainerEdits#groups}. */
    public List<Long> groups() {
        return extras.orElse(DeviceExtras.NONE).groups();
    }

    /** See {@link ContainerEdits#cdiNames}. */
    public List<String> cdiNames() {
        return extras.orElse(DeviceExtras.NONE).cdiNames();
    }
}
