package dev.bobbin.hadoop.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.ResourceType;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceTypesProto;

/**
 * How a node's pools of GPUs, and a container's place in them, travel in Hadoop's messages. A container's tags begin like that of
 * a slot, so {@link GpuSharing#isReserved} keeps them from users, in earlier versions too.
 */
public final class DeviceTags {
    /** In a token, this says that the container must have GPUs of the pools that it names. */
    public static final String REQUIRED = GpuSharing.SLOT_TAG + ".required";

    private static final String POOLS = GpuSharing.SLOT_TAG + ".pools=";
    private static final String FAILED = GpuSharing.SLOT_TAG + ".failed=";
    private static final String HAS_POOLS = "bobbin.gpu-pools";
    private static final String POOL = "bobbin.gpu-pool ";
    private static final Pattern FIELDS = Pattern.compile("(\\w{1,32}) (\\S*) (\\d{1,9}) (\\S*) (\\S*) (\\d{1,4})");

    private DeviceTags() {}

    /** Names the pool of each of a container's GPUs: in a token those granted, and after that in a registration those held. */
    public static String ofPools(List<String> ids) {
        return POOLS + String.join(",", ids);
    }

    public static List<String> poolsIn(List<String> tags) {
        return last(POOLS, tags);
    }

    /** In a registration, names the resource type of each device that has failed under a container. */
    public static String ofFailed(List<String> types) {
        return FAILED + String.join(",", types);
    }

    public static List<String> failedIn(List<String> tags) {
        return last(FAILED, tags);
    }

    private static List<String> last(String prefix, List<String> tags) {
        return tags.stream()
                .filter(tag -> tag.startsWith(prefix))
                .reduce((earlier, later) -> later)
                .map(tag -> tag.substring(prefix.length()))
                .filter(values -> !values.isEmpty())
                .map(values -> List.of(values.split(",")))
                .orElse(List.of());
    }

    /** Adds a node's pools to a registration's physical resource, by which no scheduler goes. */
    public static ResourceProto announce(ResourceProto physical, List<GpuPool> pools) {
        return physical.toBuilder()
                .addResourceValueMap(ResourceInformationProto.newBuilder()
                        .setKey(ResourceType.GPU)
                        .setValue(0)
                        .setUnits("")
                        .setType(ResourceTypesProto.COUNTABLE)
                        .addTags(HAS_POOLS)
                        .addAllTags(pools.stream().map(DeviceTags::tagOf).toList()))
                .build();
    }

    private static String tagOf(GpuPool pool) {
        return POOL
                + String.join(
                        " ",
                        pool.id(),
                        URLEncoder.encode(pool.model(), UTF_8),
                        Long.toString(pool.memoryMb()),
                        URLEncoder.encode(pool.linkGroup(), UTF_8),
                        URLEncoder.encode(pool.numaNodes(), UTF_8),
                        Integer.toString(pool.count()));
    }

    /** Empty for a node that does not tell. Throws an {@link IllegalArgumentException} for a malformed pool. */
    public static Optional<List<GpuPool>> announced(ResourceProto physical) {
        return physical.getResourceValueMapList().stream()
                .filter(type -> type.getTagsList().contains(HAS_POOLS))
                .findFirst()
                .map(type -> type.getTagsList().stream()
                        .filter(tag -> tag.startsWith(POOL))
                        .map(DeviceTags::pool)
                        .toList());
    }

    private static GpuPool pool(String tag) {
        Matcher fields = FIELDS.matcher(tag.substring(POOL.length()));
        if (!fields.matches()) {
            throw new IllegalArgumentException("'" + tag + "' describes no pool of GPUs");
        }
        return new GpuPool(
                fields.group(1),
                URLDecoder.decode(fields.group(2), UTF_8),
                Long.parseLong(fields.group(3)),
                URLDecoder.decode(fields.group(4), UTF_8),
                URLDecoder.decode(fields.group(5), UTF_8),
                Integer.parseInt(fields.group(6)));
    }
}
