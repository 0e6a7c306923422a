package dev.bobbin.kernel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.Resources;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShapeHistoryTest {
    private static final Resources SMALL = Resources.of(1024, 1);
    private static final Resources LARGE = Resources.of(8192, 4);

    private int nodes = 1;
    private final ShapeHistory history = new ShapeHistory(() -> nodes);

    private Demand afterAsks(int small, int large) {
        for (int call = 0; call < 1000; call++) {
            history.record(SMALL, small);
            history.record(LARGE, large);
            history.demand();
        }
        return history.demand();
    }

    @Test
    void aSteadyMixIsPublishedOnceAndAShiftAgain() {
        Demand first = afterAsks(75, 25);
        assertThat(afterAsks(75, 25)).isSameAs(first);

        Demand.Entry commonest = afterAsks(25, 75).entries().get(0);
        assertThat(commonest.shape()).isEqualTo(LARGE);
        assertThat(commonest.frequency()).isBetween(0.7, 0.75);
    }

    @Test
    void aLargeClusterHearsOfAShiftLater() {
        nodes = 25_000;
        Demand first = afterAsks(75, 25);
        assertThat(afterAsks(25, 75)).isSameAs(first);
        assertThat(afterAsks(25, 75).entries().get(0).shape()).isEqualTo(LARGE);
    }

    @Test
    void aNewShapeIsPublishedAtOnce() {
        afterAsks(75, 25);
        history.record(Resources.of(512, 1), 1);
        assertThat(history.demand().entries()).hasSize(3);
    }

    @Test
    void soAreTheFirstShapesWithDevicesHoweverManyOthersCameBefore() {
        for (int size = 1; size <= 200; size++) {
            history.record(Resources.of(size, 1), 1);
        }
        afterAsks(75, 25);

        for (int size = 1; size <= 100; size++) {
            Demand before = history.demand();
            Resources withGpu = Resources.of(size, 1, 1);
            history.record(withGpu, 1);
            if (size <= 64) {
                assertThat(history.demand().entries()).map(Demand.Entry::shape).contains(withGpu);
            } else {
                assertThat(history.demand()).isSameAs(before);
            }
        }
    }

    @Test
    void everNewShapesArePublishedNoMoreOftenThanAShift() {
        nodes = 1000;
        Set<Demand> published = Collections.newSetFromMap(new IdentityHashMap<>());

        for (int size = 1; size <= 50_000; size++) {
            history.record(Resources.of(size, 1), 1);
            published.add(history.demand());
        }

        assertThat(published).hasSizeBetween(128, 128 + 5);
    }

    @Test
    void aCommonShapeAndARareOneWithDevicesOutlastThousandsOfOthers() {
        Resources withGpu = Resources.of(1024, 1, 1);
        for (int ask = 0; ask < 60_000; ask++) {
            history.record(Resources.of(10_000 + ask % 3000, 1), 1);
            if (ask > 30_000 && ask % 100 == 0) {
                history.record(LARGE, 1);
            }
            if (ask == 30_000) {
                history.record(withGpu, 1);
            }
        }

        assertThat(history.demand().entries())
                .map(Demand.Entry::shape)
                .hasSize(128)
                .startsWith(LARGE)
                .endsWith(withGpu);
    }
}
