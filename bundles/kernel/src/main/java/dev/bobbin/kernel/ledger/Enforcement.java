package dev.bobbin.kernel.ledger;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;

/** The resource types that the calculator enforces, held as data so that testing a fit runs no plugin code. */
public final class Enforcement implements Calculator {
    private final ResourceTypes types;
    private final boolean[] enforced;

    public Enforcement(ResourceTypes types, Calculator calculator) {
        this.types = types;
        enforced = new boolean[types.size()];
        for (int type = 0; type < enforced.length; type++) {
            enforced[type] = calculator.enforces(types.get(type));
        }
        types.indexOf(ResourceType.GPU)
                .ifPresent(gpu ->
                        types.indexOf(ResourceType.GPU_MILLI).ifPresent(milli -> enforced[milli] = enforced[gpu]));
    }

    public ResourceTypes types() {
        return types;
    }

    /** Whether queue maximums bind in a type. */
    public boolean limits(int type) {
        return enforced[type];
    }

    /** Whether a node's capacity binds in a type. Only vcores can be overcommitted. */
    public boolean bindsNodes(int type) {
        return type != Resources.VCORES || enforced[type];
    }

    /** The largest fraction of {@code whole} that {@code part} takes in any enforced type. */
    @Override
    public double share(Resources part, Resources whole) {
        Resources counted = part;
        for (int type = 0; type < enforced.length; type++) {
            counted = enforced[type] ? counted : counted.with(type, 0);
        }
        return counted.dominantShareOf(whole);
    }

    @Override
    public boolean enforces(ResourceType type) {
        return limits(types.indexOf(type.name()).orElseThrow());
    }

    /** Whether a container fits beside what is used and reserved, on a node that is not late. */
    public boolean hasRoom(Node node, Footprint footprint) {
        return !node.isLate() && fitsNode(node.committedAgainst(footprint), footprint.shape(), node.capacity());
    }

    /** Whether a container would fit on a node beside a load. */
    public boolean fitsBeside(Load load, Footprint footprint, Node node) {
        return fitsNode(load.against(footprint, node), footprint.shape(), node.capacity());
    }

    /** Whether a container would fit on a node if that were empty. */
    public boolean couldHold(Node node, Footprint footprint) {
        Resources shape = footprint.shape();
        return fitsNode(Resources.NONE, shape, node.capacity())
                && (node.spec().sharesGpus() || types.gpus().fraction(shape) == 0)
                && (footprint.needs().isNone() || fitsBeside(Load.NONE, footprint, node));
    }

    /** How much of a shape a node lacks. */
    public Resources missing(Resources used, Resources shape, Resources capacity) {
        Resources missing = shape.minusOrZero(capacity.minus(used));
        for (int type = 0; type < missing.length(); type++) {
            missing = bindsNodes(type) && shape.get(type) > 0 ? missing : missing.with(type, 0);
        }
        return missing;
    }

    /** The largest fraction of any of a shape's amounts that a node lacks. */
    public double shortfall(Node node, Footprint footprint) {
        Resources shape = footprint.shape();
        return missing(node.committedAgainst(footprint), shape, node.capacity()).dominantShareOf(shape);
    }

    public boolean fitsNode(Resources used, Resources shape, Resources capacity) {
        for (int type = 0; type < shape.length(); type++) {
            if (overflows(used, shape, capacity, type) && bindsNodes(type)) {
                return false;
            }
        }
        return true;
    }

    public boolean fitsQueue(Resources used, Resources shape, Resources maximum) {
        for (int type = 0; type < shape.length(); type++) {
            if (overflows(used, shape, maximum, type) && limits(type)) {
                return false;
            }
        }
        return true;
    }

    private static boolean overflows(Resources used, Resources shape, Resources limit, int type) {
        long wanted = shape.get(type);
        return wanted > 0 && wanted > limit.get(type) - used.get(type);
    }
}
