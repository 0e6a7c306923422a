package dev.bobbin.client.yarn;

import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An application whose containers are all of one size.
 *
 * @param label the partition to run in, if not the queue's own
 * @param files local paths or file system URIs, each of which appears in every container under its own name
 */
public record ApplicationSpec(
        String name,
        String queue,
        Optional<String> label,
        Resources size,
        ContainerLayout layout,
        List<String> files,
        Set<String> tags) {
    public ApplicationSpec {
        files = List.copyOf(files);
        tags = Set.copyOf(tags);
    }
}
