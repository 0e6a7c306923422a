package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to write a store. Every transaction checks that the fence has the version that the claim gave it and, for an elected
 * claimant, that its election znode still exists.
 *
 * <p>That keeps a deposed leader from writing. To keep it from answering, the claim counts as held only for two thirds of a
 * session time-out after such a check was sent, which is before ZooKeeper can end the session and elect another.
 */
final class Fence implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fence.class);

    /** Keeps a transaction of deletions well below ZooKeeper's limit of 1 MB. */
    private static final int DELETIONS = 1000;

    private final Znodes znodes;
    private final Optional<String> latchPath;
    private final List<Op> conditions;
    private final Runnable onLoss;
    private final long leaseNanos;
    private final Thread renewer = new Thread(this::renew, "store-lease");
    private volatile long checkedAt;
    private volatile boolean isLost;

    /**
     * Takes the fence from whoever has it.
     *
     * @param latchPath the claimant's election znode, if it is elected
     */
    Fence(Znodes znodes, String id, Optional<String> latchPath, Runnable onLoss) throws IOException {
        this.znodes = znodes;
        this.latchPath = latchPath;
        this.onLoss = onLoss;
        String path = znodes.settings().fencePath();
        conditions = new ArrayList<>(
                latchPath.map(place -> Op.check(place, -1)).stream().toList());
        List<Op> takeover = new ArrayList<>(conditions);
        takeover.add(Op.setData(path, id.getBytes(UTF_8), -1));
        checkedAt = System.nanoTime();
        List<OpResult> results = znodes.call(() -> znodes.client().multi(takeover));
        OpResult.SetDataResult taken = (OpResult.SetDataResult) results.get(results.size() - 1);
        conditions.add(Op.check(path, taken.getStat().getVersion()));
        // The servers may have granted a shorter session than was asked for.
        leaseNanos =
                TimeUnit.MILLISECONDS.toNanos(znodes.call(() -> znodes.client().getSessionTimeout())) * 2 / 3;
        renewer.setDaemon(true);
        renewer.start();
    }

    private void renew() {
        while (!isLost) {
            try {
                transact(List.of());
            } catch (IOException e) {
                LOG.debug("The claim was not renewed: {}", e.getMessage());
            }
            LockSupport.parkNanos(Math.min(leaseNanos / 4, TimeUnit.SECONDS.toNanos(1)));
        }
    }

    void transact(List<Op> operations) throws IOException {
        long sent = System.nanoTime();
        znodes.call(() -> {
            try {
                return znodes.client()
                        .multi(Stream.concat(conditions.stream(), operations.stream())
                                .toList());
            } catch (KeeperException e) {
                if (e.getResults() != null
                        && e.getResults().stream().limit(conditions.size()).anyMatch(Fence::isFailure)) {
                    LOG.warn("This ResourceManager's claim on the store has ended");
                    close();
                    onLoss.run();
                }
                throw e;
            }
        });
        checkedAt = sent;
    }

    private static boolean isFailure(OpResult result) {
        return result instanceof OpResult.ErrorResult error && error.getErr() != KeeperException.Code.OK.intValue();
    }

    void delete(List<String> paths) throws IOException {
        for (int from = 0; from < paths.size(); from += DELETIONS) {
            transact(paths.subList(from, Math.min(paths.size(), from + DELETIONS)).stream()
                    .map(path -> Op.delete(path, -1))
                    .toList());
        }
    }

    Optional<String> latchPath() {
        return latchPath;
    }

    boolean isHeld() {
        return !isLost && System.nanoTime() - checkedAt < leaseNanos;
    }

    /** One that has been out of touch for a whole session is given up, so that clients are sent elsewhere. */
    boolean isLost() {
        return isLost || System.nanoTime() - checkedAt > leaseNanos * 2;
    }

    @Override
    public void close() {
        isLost = true;
        LockSupport.unpark(renewer);
    }
}
