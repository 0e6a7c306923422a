package dev.bobbin.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.timeline.Outbox.Rank;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The backlog has room for ten events. */
class OutboxTest {
    private final List<String> stored = new CopyOnWriteArrayList<>();
    private final AtomicInteger calls = new AtomicInteger();
    private final Outbox outbox = new Outbox(this::receive, 10, Duration.ofMillis(1));
    private volatile boolean isDown;

    private void receive(List<Entity> entities) throws IOException {
        List<String> names = entities.stream().map(Entity::entityId).toList();
        boolean fails = isDown;
        calls.incrementAndGet();
        if (fails) {
            throw new ConnectException();
        }
        if (names.contains("malformed")) {
            throw new Outbox.BatchRefusedException("400");
        }
        stored.addAll(names);
    }

    private void add(String name, Rank rank) {
        outbox.add(() -> new Entity("TYPE", name, Map.of(), Map.of(), List.of()), 1, rank);
    }

    @AfterEach
    void close() {
        outbox.close();
    }

    @Test
    void anOutageKeepsTheOrderAndCostsDetailsFirst() {
        isDown = true;
        for (int number = 1; number <= 100; number++) {
            add("detail " + number, Rank.DETAIL);
        }
        for (int number = 1; number <= 100; number++) {
            add("essential " + number, Rank.ESSENTIAL);
        }
        await().until(() -> calls.get() > 4);
        isDown = false;
        await().until(() -> stored.size() == 10);

        assertThat(stored)
                .startsWith("detail 1")
                .containsSequence("detail 5", "essential 1")
                .endsWith("essential 5");
        await().until(() -> {
            add("later", Rank.DETAIL);
            return stored.contains("later");
        });
    }

    @Test
    void aBatchThatTheServerRefusesDoesNotHoldUpTheRest() {
        add("malformed", Rank.ESSENTIAL);
        await().until(() -> calls.get() == 3);

        add("next", Rank.ESSENTIAL);

        await().until(() -> stored.equals(List.of("next")));
    }
}
