package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.client.yarn.ContainerGroup;
import dev.bobbin.client.yarn.ContainerLayout;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;

/** Tells the ResourceManager what a master wants, in as few words as keep it right. */
sealed interface AskTracker permits PlainAskTracker, ConstrainedAskTracker {
    static AskTracker of(ContainerLayout layout, ResourceProto size, Optional<String> label) throws IOException {
        return layout.placement().isPresent() || layout.isGang()
                ? new ConstrainedAskTracker(layout, size, label)
                : new PlainAskTracker(layout.count(), size, label);
    }

    List<ContainerGroup> groups();

    /** Adds what has changed to a request. It may be called again for the same one. */
    void ask(List<Integer> wanted, AllocateRequestProto.Builder request);

    /** Notes the answer to the last {@link #ask}. */
    void answered(List<Integer> wanted, List<ContainerProto> granted);

    /** Notes that the ResourceManager knows of no ask. */
    void forget();

    int groupOf(ContainerProto container);
}
