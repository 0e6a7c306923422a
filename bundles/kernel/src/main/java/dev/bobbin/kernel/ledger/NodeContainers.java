package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ContainerId;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node's containers, oldest first, as a list that only the ledger can change. A node has few, so a scan of their digests finds
 * one sooner than a hash map would, in a fifth of the memory.
 */
final class NodeContainers extends AbstractList<Container> {
    private @Nullable Container[] containers = new Container[0];
    private int[] digests = new int[0];
    private int size;

    private static int digestOf(ContainerId id) {
        return (id.application().sequence() << 16) + (int) id.number();
    }

    @Override
    public Container get(int index) {
        return Objects.requireNonNull(containers[Objects.checkIndex(index, size)]);
    }

    @Override
    public int size() {
        return size;
    }

    @Nullable
    Container find(ContainerId id) {
        int digest = digestOf(id);
        for (int index = 0; index < size; index++) {
            if (digests[index] == digest && get(index).id().equals(id)) {
                return containers[index];
            }
        }
        return null;
    }

    void enter(Container container) {
        if (size == containers.length) {
            containers = Arrays.copyOf(containers, size + size / 2 + 4);
            digests = Arrays.copyOf(digests, containers.length);
        }
        digests[size] = digestOf(container.id());
        containers[size++] = container;
        modCount++;
    }

    void leave(Container container) {
        int index = 0;
        while (containers[index] != container) {
            index++;
        }
        size--;
        System.arraycopy(containers, index + 1, containers, index, size - index);
        System.arraycopy(digests, index + 1, digests, index, size - index);
        containers[size] = null;
        modCount++;
    }
}
