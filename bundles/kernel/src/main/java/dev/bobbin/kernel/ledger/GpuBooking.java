package dev.bobbin.kernel.ledger;

import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.kernel.protocol.Grant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Which of its node's GPUs a container has. See {@link Grant#gpuSlot} and {@link Grant#gpuChoice}. */
public record GpuBooking(OptionalLong slot, Optional<GpuChoice> choice) {
    static final GpuBooking NONE = new GpuBooking(OptionalLong.empty(), Optional.empty());

    static GpuBooking of(Grant grant) {
        return grant.gpuSlot().isEmpty() && grant.gpuChoice().isEmpty()
                ? NONE
                : new GpuBooking(grant.gpuSlot(), grant.gpuChoice());
    }

    /** Empty if they are not known. */
    List<String> pools() {
        return choice.map(GpuChoice::pools).orElse(List.of());
    }
}
