package dev.bobbin.hadoop.wire;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceTypesProto;

/** What shared GPUs add to Hadoop's messages, in fields that stock daemons carry or ignore. */
public final class GpuSharing {
    /** Followed by the slot's number, this is an allocation tag in a container's token. No user may set it. */
    static final String SLOT_TAG = "bobbin.gpu-slot";

    private static final Pattern SLOT = Pattern.compile(Pattern.quote(SLOT_TAG) + "\\.(\\d{1,18})");
    private static final String SHARES = "bobbin.shares-gpus";

    private GpuSharing() {}

    public static String tagOf(long slot) {
        return SLOT_TAG + "." + slot;
    }

    public static boolean isReserved(String tag) {
        return tag.startsWith(SLOT_TAG);
    }

    /** The ResourceManager adds its tag last. */
    public static OptionalLong slotIn(List<String> tags) {
        return tags.stream()
                .map(SLOT::matcher)
                .filter(Matcher::matches)
                .mapToLong(tag -> Long.parseLong(tag.group(1)))
                .reduce((earlier, later) -> later);
    }

    /** Marks a registration's physical resource, by which no scheduler goes, as that of a node that shares. */
    public static ResourceProto announce(ResourceProto physical) {
        return physical.toBuilder()
                .addResourceValueMap(ResourceInformationProto.newBuilder()
                        .setKey("yarn.io/gpu")
                        .setValue(0)
                        .setUnits("")
                        .setType(ResourceTypesProto.COUNTABLE)
                        .addTags(SHARES))
                .build();
    }

    public static boolean isAnnounced(ResourceProto physical) {
        return physical.getResourceValueMapList().stream()
                .anyMatch(type -> type.getTagsList().contains(SHARES));
    }
}
