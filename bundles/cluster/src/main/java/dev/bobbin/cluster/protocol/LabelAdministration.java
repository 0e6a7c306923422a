package dev.bobbin.cluster.protocol;

import dev.bobbin.kernel.protocol.KernelException;

/** Serves the administrators of labels and attributes. The caller keeps them across restarts. */
public interface LabelAdministration {
    Labelling current();

    /**
     * Replaces all labels and attributes. A node that changes its partition keeps its containers.
     *
     * @throws KernelException if a label would go that a queue or a live application names
     */
    void apply(Labelling labelling);
}
