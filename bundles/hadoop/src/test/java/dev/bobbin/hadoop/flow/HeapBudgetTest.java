package dev.bobbin.hadoop.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.hadoop.flow.HeapBudget.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
    private static final int CAPACITY = 1_000_000;

    private final List<String> evicted = new ArrayList<>();
    private long now;
    private final HeapBudget<String> room = new HeapBudget<>(
            CAPACITY, Duration.ofNanos(10), () -> now, holder -> !holder.equals("excused") && evicted.add(holder));

    @Test
    void nobodyIsEvictedWhileThereIsRoom() {
        enter("slow", CAPACITY - 1);
        now = 1000;
        assertThat(room.makeRoom()).isTrue();
        assertThat(evicted).isEmpty();
    }

    @Test
    void aFullRoomOpensWhenAHolderLeavesOrIsForgotten() {
        enter("a", 600_000);
        enter("b", 600_000);
        now = 9;
        assertThat(room.makeRoom()).isFalse();
        room.hold("b", Load.NONE);
        assertThat(room.makeRoom()).isTrue();
        enter("c", 600_000);
        room.forget("a"::equals);
        assertThat(room.makeRoom()).isTrue();
        assertThat(room.holders()).containsExactly("c");
        assertThat(evicted).isEmpty();
    }

    @Test
    void theStalestGoFirstAndNoMoreThanMust() {
        enter("a", 100_000);
        enter("b", 600_000);
        enter("c", 600_000);
        now = 10;
        assertThat(room.makeRoom()).isTrue();
        assertThat(evicted).containsExactly("a", "b");
    }

    @Test
    void headwayKeepsAHolderInButATrickleDoesNot() {
        enter("steady", CAPACITY);
        enter("trickler", CAPACITY);
        now = 9;
        room.hold("trickler", new Load(CAPACITY, CAPACITY - HeapBudget.HEADWAY + 1));
        room.hold("steady", new Load(CAPACITY, CAPACITY - HeapBudget.HEADWAY / 2));
        room.hold("steady", new Load(CAPACITY, CAPACITY - HeapBudget.HEADWAY));
        now = 10;
        assertThat(room.makeRoom()).isFalse();
        assertThat(evicted).containsExactly("trickler");
    }

    @Test
    void anExcusedHolderKeepsItsPlace() {
        enter("excused", CAPACITY);
        enter("other", CAPACITY);
        now = 10;
        assertThat(room.makeRoom()).isFalse();
        assertThat(room.holders()).containsExactly("excused");
        assertThat(evicted).containsExactly("other");
    }

    private void enter(String holder, long bytes) {
        room.hold(holder, new Load(bytes, bytes));
    }
}
