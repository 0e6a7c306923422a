package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The lanes of a {@link Line}, and which of them are closed for lack of room. With thousands of shapes, one container's end opens
 * most lanes and one grant takes the room again, so lanes open and close in sets.
 */
final class Lanes {
    private static final Refusal NO_ROOM = Refusal.notNow(Refusal.Reason.NO_ROOM, "");

    private static final int FEW_NODES = 8;

    private final Map<Footprint, Lane> byFootprint = new LinkedHashMap<>();
    /** An id that is free still has its last lane. */
    private final List<Lane> byId = new ArrayList<>();

    private final LaneSizes sizes = new LaneSizes();
    private final BitSet closed = new BitSet();
    /** The open lanes that have been closed before, and for which a node has had room since. */
    private final BitSet reopened = new BitSet();

    /** The only nodes on which those can have room, unless there are more than {@link #FEW_NODES}. */
    private final List<Node> freed = new ArrayList<>();

    private final BitSet chosen = new BitSet();
    private final BitSet tooLarge = new BitSet();

    final BitSet ids = new BitSet();
    final BitSet open = new BitSet();

    /** A new lane is open. */
    Lane of(Footprint footprint) {
        Lane lane = byFootprint.get(footprint);
        if (lane == null) {
            lane = new Lane(ids.nextClearBit(0), footprint);
            if (lane.id == byId.size()) {
                byId.add(lane);
            } else {
                byId.set(lane.id, lane);
            }
            byFootprint.put(footprint, lane);
            sizes.toggle(lane);
            ids.set(lane.id);
            open.set(lane.id);
        }
        return lane;
    }

    void remove(Lane lane) {
        byFootprint.remove(lane.footprint);
        sizes.toggle(lane);
        ids.clear(lane.id);
        open.clear(lane.id);
        closed.clear(lane.id);
        reopened.clear(lane.id);
    }

    /** Oldest first. */
    List<Lane> all() {
        return List.copyOf(byFootprint.values());
    }

    /** The closed lanes for which room can come. */
    Stream<Lane> shortOfRoom() {
        return closed.stream()
                .mapToObj(byId::get)
                .filter(lane -> lane.closure != null && lane.closure.outlook() == Refusal.Outlook.NOT_NOW);
    }

    /** Closes a lane for which no node has room, and reopened ones that evidently have none either. Returns whether it was open. */
    boolean close(Lane lane, Refusal refusal, Partition partition) {
        boolean wasOpen = open.get(lane.id);
        long grants = partition.line().grants();
        // Room that a scheduler holds closes no lane, so there each is judged by itself.
        choose(partition.hold().isEmpty() ? reopened : new BitSet());
        if (freed.size() > FEW_NODES) {
            keepLarger(lane.footprint, partition.enforcement());
        } else {
            freed.forEach(node -> chosen.and(tooLargeFor(node)));
        }
        for (int id = chosen.nextSetBit(0); id >= 0; id = chosen.nextSetBit(id + 1)) {
            byId.get(id).close(NO_ROOM, grants);
        }
        lane.close(refusal, grants);
        chosen.set(lane.id);
        closed.or(chosen);
        open.andNot(chosen);
        reopened.andNot(chosen);
        return wasOpen;
    }

    /** Keeps the chosen lanes that cannot have room where a footprint has none. Fractions and needs make GPUs incomparable. */
    private void keepLarger(Footprint footprint, Enforcement enforcement) {
        Resources shape = footprint.shape();
        for (int type = 0; type < shape.length(); type++) {
            if (shape.get(type) > 0 && enforcement.bindsNodes(type)) {
                chosen.and(sizes.above(type, shape.get(type) - 1));
            }
        }
        GpuUnits gpus = enforcement.types().gpus();
        if (gpus.fraction(shape) > 0 || !footprint.needs().isNone()) {
            for (int id = chosen.nextSetBit(0); id >= 0; id = chosen.nextSetBit(id + 1)) {
                Footprint other = byId.get(id).footprint;
                boolean isAlike = other.needs().equals(footprint.needs())
                        && (gpus.devices(other.shape()) == 0) == (gpus.devices(shape) == 0);
                chosen.set(id, isAlike);
            }
        }
    }

    /** Opens the lanes for which a node has room. */
    void reopenFor(Node node) {
        if (node.isLate() || (closed.isEmpty() && reopened.isEmpty())) {
            return;
        }
        if (reopened.isEmpty()) {
            freed.clear();
        }
        if (freed.size() <= FEW_NODES && !freed.contains(node)) {
            freed.add(node);
        }
        Enforcement enforcement = node.partition().enforcement();
        choose(closed);
        chosen.andNot(tooLargeFor(node));
        for (int id = chosen.nextSetBit(0); id >= 0; id = chosen.nextSetBit(id + 1)) {
            Lane lane = byId.get(id);
            if (lane.hasDevices && !enforcement.hasRoom(node, lane.footprint)) {
                chosen.clear(id);
            } else {
                lane.closure = null;
            }
        }
        closed.andNot(chosen);
        open.or(chosen);
        reopened.or(chosen);
    }

    /** By amounts alone. The next call reuses the set. */
    private BitSet tooLargeFor(Node node) {
        tooLarge.clear();
        for (int type = 0; type < sizes.types(); type++) {
            if (node.partition().enforcement().bindsNodes(type)) {
                tooLarge.or(sizes.above(type, node.room(type)));
            }
        }
        return tooLarge;
    }

    /** Opens all lanes, each of which then gets a refusal of its own. */
    void reopenAll() {
        closed.stream().forEach(id -> byId.get(id).closure = null);
        open.or(closed);
        closed.clear();
        reopened.clear();
        freed.clear();
    }

    private void choose(BitSet lanes) {
        chosen.clear();
        chosen.or(lanes);
    }
}
