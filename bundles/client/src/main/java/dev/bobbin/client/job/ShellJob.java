package dev.bobbin.client.job;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.client.FitRequest;
import dev.bobbin.client.yarn.ApplicationSpec;
import dev.bobbin.client.yarn.ContainerLayout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One command, to be run in some containers.
 *
 * @param resources the size of each, as a user writes it; what it leaves out has a default
 * @param environment variables as a NodeManager takes them
 * @param estimate how long it is expected to run
 */
public record ShellJob(
        String name,
        String queue,
        Optional<String> label,
        String resources,
        List<String> files,
        Map<String, String> environment,
        ContainerLayout layout,
        Optional<Duration> estimate,
        Set<String> tags,
        ShellCommand command) {
    public ShellJob {
        tags = Set.copyOf(tags);
        files = List.copyOf(files);
        environment = Map.copyOf(environment);
    }

    /**
     * Puts the job in a cluster's terms.
     *
     * @throws JobException if no container of its size can be had there
     */
    ApplicationSpec spec(ResourceTypes types) {
        Resources size;
        try {
            size = types.parse(resources, FitRequest.DEFAULT_SIZE.min(types.maximum()));
        } catch (IllegalArgumentException e) {
            throw new JobException("In --resources, " + e.getMessage() + ".");
        }
        Resources room = room(types, size);
        for (int index = 0; index < types.size(); index++) {
            ResourceType type = types.get(index);
            if (room.get(index) > type.maximum()) {
                throw new JobException("A container may have at most " + type.name() + "=" + type.maximum()
                        + " on this cluster, not " + room.get(index) + ". Ask for less with --resources.");
            }
        }
        if (types.gpus().devices(room) == 0 && tags.stream().anyMatch(tag -> tag.startsWith(GpuNeeds.TAG_PREFIX))) {
            throw new JobException("The job says which GPUs it needs, but asks for none. Add " + ResourceType.GPU
                    + "=N to --resources.");
        }
        Set<String> allTags = Stream.concat(
                        tags.stream(),
                        estimate.stream().map(length -> ApplicationView.ESTIMATE_TAG + "=" + Durations.format(length)))
                .collect(Collectors.toSet());
        return new ApplicationSpec(name, queue, label, size, layout, files, allTags);
    }

    /** What a node must have for a container. A fraction of a GPU can be had wherever a whole one can. */
    static Resources room(ResourceTypes types, Resources size) {
        GpuUnits gpus = types.gpus();
        return gpus.with(
                size, Math.max(gpus.devices(size), -Math.floorDiv(-gpus.thousandths(size), GpuUnits.WHOLE)), 0);
    }
}
