package dev.bobbin.resourcemanager.label;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import java.util.function.UnaryOperator;

/** Where administrators' changes of labels and attributes go. */
@FunctionalInterface
public interface LabelStore {
    /**
     * Puts an edit in force, and keeps it for as long as the store does. Edits take turns.
     *
     * @throws KernelException if it is refused or cannot be kept; nothing has then changed
     */
    void update(UnaryOperator<Labelling> edit);

    /** A store that forgets when the kernel stops. */
    static LabelStore of(ClusterLoop loop) {
        return edit -> loop.run(
                kernel -> kernel.labels().apply(edit.apply(kernel.labels().current())));
    }
}
