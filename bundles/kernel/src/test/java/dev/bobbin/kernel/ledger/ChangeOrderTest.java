package dev.bobbin.kernel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeOrderTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 100})
    void aReaderMeetsEachChangedSlotOnceAndTheNewestFirst(int slots) {
        Random random = new Random(slots);
        ChangeOrder order = new ChangeOrder();
        List<Integer> newestFirst = new ArrayList<>();
        for (int change = 1; change <= 500; change++) {
            newestFirst.add(0, random.nextInt(slots));
            order.note(newestFirst.get(0));
            int since = random.nextInt(change + 1);
            List<Integer> expected =
                    newestFirst.stream().limit(change - since).distinct().toList();

            List<Integer> visited = new ArrayList<>();
            order.forEachSince(since, visited::add);

            assertThat(order.version()).isEqualTo(change);
            assertThat(visited).isEqualTo(expected);
            assertThat(order.countSince(since, 3)).isEqualTo(Math.min(3, expected.size()));
        }
    }
}
