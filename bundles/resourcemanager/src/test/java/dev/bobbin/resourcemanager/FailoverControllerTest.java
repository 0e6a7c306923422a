package dev.bobbin.resourcemanager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.StoreView;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class FailoverControllerTest {
    /** What the controller has done to the election and to the ResourceManager, in order. */
    private final List<String> steps = new ArrayList<>();

    private final FakeElection election = new FakeElection();
    private final FakeManager manager = new FakeManager();
    private long now = Long.MAX_VALUE - 1;
    private FailoverController controller = controller(true);

    private FailoverController controller(boolean isAutomatic) {
        return new FailoverController("rm1", isAutomatic, election, manager, () -> steps.add("check soon"), () -> now);
    }

    private void elect() {
        election.isElected = true;
        controller.check();
    }

    private void lead() {
        elect();
        assertThat(controller.isActive()).isTrue();
        steps.clear();
    }

    @Test
    void aReadyStandbyStandsOnceAndTakesOverWhenElected() {
        assertThat(controller.problem()).hasValue("The ResourceManager rm1 has not reached ZooKeeper yet.");

        controller.check();
        controller.check();

        assertThat(controller.problem()).isEmpty();
        assertThat(controller.isActive()).isFalse();

        elect();
        controller.check();

        assertThat(controller.isActive()).isTrue();
        assertThat(steps).containsExactly("stand", "take over", "share");
    }

    @Test
    void aStandbyThatCouldNotTakeOverLeavesTheLineUntilItCan() {
        controller.check();
        manager.obstacle = Optional.of("Its key is wrong.");
        controller.check();

        String cause = "The ResourceManager rm1 could not take over: Its key is wrong.";
        assertThat(controller.problem()).hasValue(cause);
        assertThatThrownBy(() -> controller.become(true)).hasMessage(cause);

        manager.obstacle = Optional.empty();
        controller.check();

        assertThat(steps).containsExactly("stand", "withdraw", "stand");
    }

    @Test
    void aFailedTakeoverMakesRoomForOthersBeforeTheNextAttempt() {
        manager.failure = Optional.of("Port in use.");
        elect();

        assertThat(controller.problem()).hasValue("The ResourceManager rm1 has failed to take over: Port in use.");

        manager.failure = Optional.empty();
        now += FailoverController.BACKOFF.toNanos() - 1;
        elect();

        assertThat(steps).containsExactly("stand", "take over", "withdraw", "stand");

        now++;
        controller.check();

        assertThat(controller.isActive()).isTrue();
        assertThat(controller.problem()).isEmpty();
    }

    @Test
    void aTakeoverThatLostItsConnectionIsNotHeldAgainstIt() {
        manager.failure = Optional.of("Connection lost.");
        election.isConnected = false;
        elect();

        assertThat(steps).contains("take over");
        assertThat(controller.problem()).isEmpty();
    }

    @Test
    void aLeaderWhoseClaimIsLostStopsServingBeforeItLeavesTheLine() {
        lead();
        manager.isLost = true;
        controller.check();
        controller.check();

        assertThat(controller.isActive()).isFalse();
        assertThat(steps).containsExactly("step down", "withdraw", "check soon", "stand");
    }

    @Test
    void aLeaderWhoseKernelHasStoppedStepsDown() {
        lead();
        manager.hasFailed = true;
        controller.check();

        assertThat(steps).containsExactly("step down", "withdraw", "check soon");
    }

    @Test
    void aLeaderInDoubtKeepsItsTermButIsNotActive() {
        lead();
        manager.isHeld = false;
        controller.check();

        assertThat(controller.isActive()).isFalse();
        assertThat(controller.problem()).hasValue("The ResourceManager rm1 has no connection to ZooKeeper.");

        manager.isHeld = true;

        assertThat(controller.isActive()).isTrue();
        assertThat(steps).doesNotContain("step down");
    }

    @Test
    void aLeaderReportsAStoreThatTakesNoWrites() {
        lead();
        manager.storeFault = Optional.of("Quota exceeded.");

        assertThat(controller.problem()).hasValue("Quota exceeded.");
    }

    @Test
    void withoutAutomaticFailoverOnlyAnAdministratorChangesTheRole() throws IOException {
        controller = controller(false);
        controller.check();
        controller.become(true);
        controller.become(true);
        controller.become(false);
        controller.become(false);

        assertThat(steps).containsExactly("take over", "step down", "check soon");
    }

    @Test
    void onceClosedItNeverTakesOverAgain() throws IOException {
        lead();
        controller.close();
        controller.check();
        controller.become(true);

        assertThat(steps).containsExactly("step down");
    }

    private final class FakeManager implements FailoverController.Manager {
        Optional<String> obstacle = Optional.empty();
        Optional<String> failure = Optional.empty();
        Optional<String> storeFault = Optional.empty();
        boolean isHeld = true;
        boolean isLost;
        boolean hasFailed;

        @Override
        public void prepare() throws IOException {
            if (obstacle.isPresent()) {
                throw new IOException(obstacle.get());
            }
        }

        @Override
        public Closeable expectTakeOver() {
            return () -> {};
        }

        @Override
        public FailoverController.Leadership takeOver() throws IOException {
            steps.add("take over");
            if (failure.isPresent()) {
                throw new IOException(failure.get());
            }
            return new FailoverController.Leadership() {
                @Override
                public boolean isHeld() {
                    return isHeld;
                }

                @Override
                public boolean isLost() {
                    return isLost;
                }

                @Override
                public boolean hasFailed() {
                    return hasFailed;
                }

                @Override
                public Optional<String> storeFault() {
                    return storeFault;
                }

                @Override
                public void share() {
                    steps.add("share");
                }

                @Override
                public void close() {
                    steps.add("step down");
                }
            };
        }
    }

    private final class FakeElection implements LeaderElection {
        boolean isElected;
        boolean isConnected = true;

        @Override
        public void stand(Supplier<? extends Closeable> onDoubt) {
            steps.add("stand");
        }

        @Override
        public void withdraw() {
            steps.add("withdraw");
            isElected = false;
        }

        @Override
        public boolean isElected() {
            return isElected;
        }

        @Override
        public boolean isConnected() {
            return isConnected;
        }

        @Override
        public Claim claim() {
            throw new UnsupportedOperationException();
        }

        @Override
        public StoreView view() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void declareEmpty(boolean isEmpty) {}

        @Override
        public Set<String> emptyMembers() {
            return Set.of();
        }

        @Override
        public String place() {
            return "nowhere";
        }

        @Override
        public void awaitConnection() {}

        @Override
        public Optional<String> lastClaimant() {
            return Optional.empty();
        }

        @Override
        public void close() {}
    }
}
