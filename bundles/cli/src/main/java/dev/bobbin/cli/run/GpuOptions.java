package dev.bobbin.cli.run;

import dev.bobbin.api.resource.GpuNeeds;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a job requires of its GPUs. */
public final class GpuOptions {
    @Option(
            names = "--gpu-model",
            paramLabel = "NAME",
            description = "Take only GPUs of this model, such as Tesla-T4 or '*A100*'.")
    private @Nullable String model;

    @Option(
            names = "--gpu-memory-mb",
            paramLabel = "MB",
            description = "Take only GPUs with at least this much memory.")
    private @Nullable Long memory;

    @Option(
            names = "--gpu-linked",
            description = "Wait until each container can have GPUs that are linked to each other.")
    private boolean isLinked;

    /** Throws an {@link IllegalArgumentException} that names the option at fault. */
    public GpuNeeds needs() {
        if (model != null && !model.matches("[^,]*[\\p{Alnum}*][^,]*")) {
            throw new IllegalArgumentException("--gpu-model needs one name, such as Tesla-T4, not '" + model + "'");
        }
        if (memory != null && memory < 1) {
            throw new IllegalArgumentException("--gpu-memory-mb must be positive, not " + memory);
        }
        return new GpuNeeds(model == null ? "" : model, memory == null ? 0 : memory, isLinked);
    }
}
