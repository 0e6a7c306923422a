package dev.bobbin.kernel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.scheduler.Rank;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankOrderTest {
    private record Member(int serial, BitSet lanes, RankOrder.Place<Integer> place) {}

    private final RankOrder<Integer> order = new RankOrder<>();
    private final List<Member> members = new ArrayList<>();

    private Member add(int serial, BitSet lanes) {
        Member member = new Member(serial, lanes, new RankOrder.Place<>(serial, lanes, serial));
        members.add(member);
        order.add(member.place);
        return member;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 200})
    void findsWhatAScanFindsThroughRandomChanges(int lanes) {
        Random random = new Random(lanes);
        for (int step = 0; step < 5000; step++) {
            int dice = random.nextInt(20);
            Member any = dice < 2 || members.isEmpty()
                    ? add(step, new BitSet())
                    : members.get(random.nextInt(members.size()));
            if (dice == 2) {
                members.remove(any);
                order.remove(any.place);
            } else if (dice < 10) {
                order.reorder(any.place, new Rank(random.nextInt(20), random.nextInt(2)));
            } else {
                any.place.offer(random.nextInt(lanes), random.nextInt(3) == 0);
            }

            BitSet wanted = new BitSet();
            random.ints(2, 0, lanes).forEach(wanted::set);
            assertThat(order.first(wanted))
                    .isEqualTo(members.stream()
                            .filter(member -> member.lanes.intersects(wanted))
                            .min(Comparator.comparing((Member member) -> member.place.rank())
                                    .thenComparing(Member::serial))
                            .map(Member::serial)
                            .orElse(null));
            assertThat(order.offers(0)).isEqualTo(members.stream().anyMatch(member -> member.lanes.get(0)));
        }
    }

    /** Members that arrive in order would make a list of a tree that is not balanced. */
    @ParameterizedTest
    @ValueSource(ints = {1000, 10_000})
    void looksAtFewOfThoseAheadOfTheOneThatOffers(int size) {
        int[] looks = {0};
        for (int serial = 0; serial < size; serial++) {
            add(serial, new BitSet() {
                        @Override
                        public boolean intersects(BitSet other) {
                            looks[0]++;
                            return super.intersects(other);
                        }
                    })
                    .place
                    .offer(serial == size - 1 ? 1 : 0, true);
        }

        assertThat(order.first(BitSet.valueOf(new long[] {0b10}))).isEqualTo(size - 1);
        assertThat(looks[0]).isBetween(1, 30);
    }
}
