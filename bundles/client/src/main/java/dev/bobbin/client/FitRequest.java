package dev.bobbin.client;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * A job to try. Sizes are lists such as {@code memory-mb=2Gi,vcores=2}, which the ResourceManager reads.
 *
 * @param queue empty for the default
 * @param master its size; empty for an unmanaged one
 */
public record FitRequest(
        String user,
        String queue,
        Optional<String> label,
        Optional<String> master,
        List<Group> groups,
        GpuNeeds gpuNeeds) {
    /** The size of a container, for the types that its list leaves out. */
    public static final Resources DEFAULT_SIZE = Resources.of(512, 1);

    /** Some containers of one size. */
    public record Group(int count, String size) {}

    String query() {
        StringJoiner query = new StringJoiner("&");
        query.add("user=" + RestClient.escape(user)).add("queue=" + RestClient.escape(queue));
        label.ifPresent(name -> query.add("label=" + RestClient.escape(name)));
        master.ifPresent(size -> query.add("master=" + RestClient.escape(size)));
        groups.forEach(group -> query.add("containers=" + group.count() + ":" + RestClient.escape(group.size())));
        gpuNeeds.tags().forEach(tag -> query.add("tag=" + RestClient.escape(tag)));
        return query.toString();
    }
}
