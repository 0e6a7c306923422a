package dev.bobbin.store.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.daemon.store.LeaderElection;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The leader reaches ZooKeeper through one relay, and the standby reaches the leader through another. No session ends during a test. */
class LeaderWatchTest extends ServerFixture {
    private static final String WATCH = "/yarn-leader-election/test/bobbin-watch";
    private static final String SESSION = "hadoop.zk.timeout-ms";

    private final AtomicInteger doubts = new AtomicInteger();
    private final AtomicInteger doubtsOver = new AtomicInteger();
    private Relay toZooKeeper;
    private Relay link;
    private LeaderElection standby;
    private LeaderElection.Claim claim;
    private Closeable watchers;

    @BeforeEach
    void watchTheLeader() throws IOException {
        toZooKeeper = new Relay("127.0.0.1", own -> serverPort());
        link = new Relay("127.0.0.2", own -> own);
        LeaderElection leader =
                join("rm1", Map.of(SESSION, "30000", "hadoop.zk.address", "127.0.0.1:" + toZooKeeper.port()));
        leader.declareEmpty(true);
        leader.stand(NO_PREPARATION);
        await().until(leader::isElected);
        claim = leader.claim();
        watchers = claim.admitWatchers(new InetSocketAddress("127.0.0.1", link.port()), "127.0.0.2");
        standby = join("rm2", Map.of(SESSION, "30000"));
        standby.stand(() -> {
            doubts.incrementAndGet();
            return doubtsOver::incrementAndGet;
        });
        await().until(() -> permits() == 1 && link.replies.get() > 1);
    }

    @AfterEach
    void stop() throws IOException {
        watchers.close();
        claim.close();
        link.close();
        toZooKeeper.close();
    }

    private int permits() throws KeeperException, InterruptedException {
        return stranger.getChildren(WATCH, false).size();
    }

    /** It would otherwise wait for as long as the session allows. */
    private boolean isHeldAtOnce() {
        Thread.currentThread().interrupt();
        try {
            return claim.isHeld();
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    void aLeaderThatSeemsDeadHasStoppedServingWhenItIsReplacedWithinItsSession() throws IOException {
        toZooKeeper.close();
        link.close();
        await().pollInterval(Duration.ofMillis(1)).until(standby::isElected);
        assertThat(isHeldAtOnce()).isFalse();
        assertThat(standby.emptyMembers())
                .as("what lasts as long as its session")
                .contains("rm1");
        assertThat(doubts).hasValue(1);
        assertThat(doubtsOver).hasValue(0);

        standby.withdraw();
        await().until(() -> doubtsOver.get() == 1);
    }

    @Test
    void aFirewallThatRejectsTheLinkDeposesNobody() throws IOException {
        link.refuse();
        link.hangUpOnServer();
        await().until(() -> permits() == 0);
        link.hangUpOnCallers();
        await().until(() -> doubtsOver.get() == 1);
        assertThat(standby.isElected()).isFalse();
        assertThat(isHeldAtOnce()).isTrue();
        put(claim, "a", "still the leader's");
    }

    @Test
    void aSilentLeaderWhosePortStillAnswersIsLeftToItsSession() throws Exception {
        toZooKeeper.close();
        link.hangUpOnCallers();
        await().until(() -> doubtsOver.get() == 1);
        assertThat(permits()).isOne();
        assertThat(standby.isElected()).isFalse();
    }

    @Test
    void aWatchedLeaderRidesOutAnOutageOfZooKeeperThatIsLongerThanAPromise() throws IOException {
        toZooKeeper.close();
        int before = link.replies.get();
        await().until(() -> link.replies.get() > before + 25);
        assertThat(claim.isHeld()).isTrue();
        assertThat(doubts).hasValue(0);
    }

    @Test
    void aCallerWithoutTheKeyGetsNoPermit() throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), link.port())) {
            socket.getOutputStream().write(new byte[WatchLink.NONCE_BYTES + WatchLink.SIGNATURE_BYTES]);
            assertThat(socket.getInputStream().readAllBytes()).hasSize(WatchLink.NONCE_BYTES);
        }
        assertThat(permits()).isOne();
    }
}
