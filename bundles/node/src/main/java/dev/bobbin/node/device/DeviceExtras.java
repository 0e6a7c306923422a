package dev.bobbin.node.device;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.DeviceAccess;
import java.util.List;
import java.util.Optional;

/** The part of {@link ContainerEdits} that is beyond a {@link DeviceAccess}, as the node stores it. */
public record DeviceExtras(List<ContainerEdits.DeviceFile> files, List<Long> groups, List<String> cdiNames) {
    static final DeviceExtras NONE = new DeviceExtras(List.of(), List.of(), List.of());

    /** Empty if there is no such part. */
    static Optional<DeviceExtras> of(ContainerEdits edits) {
        return Optional.of(new DeviceExtras(edits.files(), edits.groups(), edits.cdiNames()))
                .filter(extras -> !extras.equals(NONE));
    }
}
