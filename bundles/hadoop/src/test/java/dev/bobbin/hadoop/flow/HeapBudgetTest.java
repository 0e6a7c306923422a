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
    private final HeapBudget<String> budget = new HeapBudget<>(
            CAPACITY, Duration.ofNanos(10), () -> now, holder -> !holder.equals("excused") && evicted.add(holder));

    @Test
    void nobodyIsEvictedWhileThereIsRoom() {
        enter("slow", CAPACITY - 1);
        now = 1000;
        assertThat(budget.makeRoom()).isTrue();
        assertThat(evicted).isEmpty();
    }

    @Test
    void aFullRoomOpensWhenAHolderLeavesOrIsForgotten() {
        enter("a", 600_000);
        enter("b", 600_000);
        now = 9;
        assertThat(budget.makeRoom()).isFalse();
        budget.hold("b", Load.NONE);
        assertThat(budget.makeRoom()).isTrue();
        enter("c", 600_000);
        budget.forget("a"::equals);
        assertThat(budget.makeRoom()).isTrue();
        assertThat(budget.holders()).containsExactly("c");
        assertThat(evicted).isEmpty();
    }

    @Test
    void theStalestGoFirstAndNoMoreThanMust() {
        enter("a", 100_000);
        enter("b", 600_000);
        enter("c", 600_000);
        now = 10;
        assertThat(budget.makeRoom()).isTrue();
        assertThat(evicted).containsExactly("a", "b");
    }

    @Test
    void headwayKeepsAHolderInButATrickleDoesNot() {
        enter("steady", CAPACITY);
        enter("trickler", CAPACITY);
        now = 9;
        budget.hold("trickler", new Load(CAPACITY, CAPACITY - HeapBudget.PROGRESS + 1));
        budget.hold("steady", new Load(CAPACITY, CAPACITY - HeapBudget.PROGRESS / 2));
        budget.hold("steady", new Load(CAPACITY, CAPACITY - HeapBudget.PROGRESS));
        now = 10;
        assertThat(budget.makeRoom()).isFalse();
        assertThat(evicted).containsExactly("trickler");
    }

    @Test
    void anExcusedHolderKeepsItsPlace() {
        enter("excused", CAPACITY);
        enter("other", CAPACITY);
        now = 10;
        assertThat(budget.makeRoom()).isFalse();
        assertThat(budget.holders()).containsExactly("excused");
        assertThat(evicted).containsExactly("other");
    }

    private void enter(String holder, long bytes) {
        budget.hold(holder, new Load(bytes, bytes));
    }
}
