package dev.bobbin.client.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.Transport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LogTailTest {
    private static final ContainerId CONTAINER = ContainerId.parse("container_1_0001_01_000001");

    @Test
    void copiesEachByteOnceWhileTheLogGrowsBetweenRequests() throws IOException {
        Random random = new Random(7);
        StringBuffer log = new StringBuffer();
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        try (FakeNode node = new FakeNode()) {
            node.beforeEachAnswer(() -> {
                String more = random.ints(random.nextInt(1 << random.nextInt(14)), 0, 256)
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining())
                        + (random.nextBoolean() ? "\nLogLength:3\nLogContents:\n" : "");
                log.append(more);
                node.append(CONTAINER, "stdout", more);
            });
            LogTail tail = new LogTail(Transport.PLAIN, node.grant(CONTAINER), "stdout");

            for (int look = 0; look < 25; look++) {
                tail.copyNewBytes(copy);
                assertThat(copy.toString(StandardCharsets.ISO_8859_1)).isEqualTo(log.toString());
            }
        }
    }
}
