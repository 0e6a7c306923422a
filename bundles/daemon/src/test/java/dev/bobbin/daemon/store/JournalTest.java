package dev.bobbin.daemon.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.resource.ResourceTypes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JournalTest {
    private final List<Map<String, Optional<byte[]>>> commits = new CopyOnWriteArrayList<>();
    private final Semaphore begun = new Semaphore(0);
    private final Semaphore mayEnd = new Semaphore(0);
    private volatile boolean isFull;

    private final Journal journal = new Journal(
            new Store() {
                @Override
                public SortedMap<String, byte[]> read(String prefix) {
                    return new TreeMap<>(Map.of(prefix + "bad", "{secret".getBytes(UTF_8)));
                }

                @Override
                public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
                    begun.release();
                    mayEnd.acquireUninterruptibly();
                    if (isFull) {
                        throw new IOException("The disk is full.");
                    }
                    commits.add(changes);
                }

                @Override
                public String place() {
                    return "here";
                }

                @Override
                public void close() {}
            },
            new Codec(() -> ResourceTypes.DEFAULT));

    @AfterEach
    void close() {
        mayEnd.release(1000);
        journal.close();
    }

    @Test
    void whatComesDuringACommitSharesTheNextInTheOrderOfItsLastChange() throws IOException {
        journal.put("first", 1);
        begun.acquireUninterruptibly();
        journal.put("a", 1);
        journal.put("b", 2);
        journal.remove("a");
        mayEnd.release(2);
        journal.flush();

        assertThat(commits).hasSize(2);
        assertThat(commits.get(1).keySet()).containsExactly("b", "a");
        assertThat(commits.get(1).get("a")).isEmpty();
    }

    @Test
    void aFailedChangeIsReportedAndMadeOnceThereIsRoom() throws IOException {
        mayEnd.release(1000);
        isFull = true;
        assertThatThrownBy(journal.put("a", 1)::await).hasMessage("The disk is full.");
        assertThat(journal.fault()).contains("The disk is full.");

        isFull = false;
        journal.put("b", 2).await();

        assertThat(commits).flatMap(Map::keySet).containsExactly("a", "b");
        assertThat(journal.fault()).isEmpty();
    }

    @Test
    void anEntryThatCannotBeReadIsNamedAndNotQuoted() {
        assertThatThrownBy(() -> journal.read("key/", Long.class))
                .hasMessageContaining("key/bad cannot be read")
                .hasMessageNotContaining("secret");
    }
}
