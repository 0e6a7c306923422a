package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.Map;

/**
 * Changes node labels and attributes. A call makes all of its change, durably, or throws a {@link KernelException}. Thread-safe.
 */
public interface LabelService {
    /** A label, and whether its nodes refuse unlabelled work. */
    record Label(String name, boolean isExclusive) {}

    /** A change to the attributes of a host, which go by their full names. */
    record AttributeChange(String host, Operation operation, Map<String, String> attributes) {}

    /** What is done with the attributes that a change names. */
    enum Operation {
        ADD,
        REMOVE,
        /** They become the host's only ones. */
        REPLACE
    }

    void add(List<Label> labels);

    /** Their nodes return to the default partition. */
    void remove(List<String> labels);

    /** Gives each node a label, or none if it is empty. With {@link Labelling#ANY_PORT}, a node stands for all on its host. */
    void assign(Map<NodeId, String> labels, boolean mustBeKnown);

    void changeAttributes(List<AttributeChange> changes, boolean mustBeKnown);
}
