package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.hadoop.wire.StoredKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.thirdparty.protobuf.InvalidProtocolBufferException;
import org.apache.hadoop.yarn.exceptions.InvalidContainerException;
import org.apache.hadoop.yarn.exceptions.NMNotYetReadyException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.security.NMTokenIdentifier;
import org.jspecify.annotations.Nullable;

/** Decides who may call this node, and which containers they may start. Thread-safe. */
final class NodeTokenVerifier extends SecretManager<NMTokenIdentifier> {
    private static final Duration REGISTRATION_TIMEOUT = Duration.ofSeconds(3);

    private static final String ATTEMPT_KEY = "link/attempt/";

    private final Journal journal;
    private final KeyRing callerKeys;
    private final KeyRing containerKeys;
    private final ReadWriteLock starts = new ReentrantReadWriteLock();
    // An attempt can stop and query its containers for as long as they run, however often the keys roll.
    private final Map<AttemptId, SigningKey> attemptKeys = new ConcurrentHashMap<>();
    // Each until its token expires, in epoch milliseconds.
    private final Map<ContainerId, Long> spent = new ConcurrentHashMap<>();
    private volatile CountDownLatch registration = new CountDownLatch(1);
    private volatile @Nullable NodeId node;
    private volatile long resourceManager;

    private record AttemptKey(AttemptId attempt, StoredKey key) {}

    NodeTokenVerifier(KeyScheme scheme, Journal journal) throws IOException {
        this.journal = journal;
        callerKeys = new KeyRing(scheme, journal, "link/caller-keys");
        containerKeys = new KeyRing(scheme, journal, "link/container-keys");
        journal.read(ATTEMPT_KEY, AttemptKey.class)
                .values()
                .forEach(stored -> attemptKeys.put(stored.attempt(), scheme.key(stored.key())));
    }

    KeyRing callerKeys() {
        return callerKeys;
    }

    KeyRing containerKeys() {
        return containerKeys;
    }

    /** Holds callers for a moment: the ResourceManager may use the node before its answer, with the keys, is read here. */
    void registering() {
        starts.writeLock().lock();
        try {
            if (registration.getCount() == 0) {
                registration = new CountDownLatch(1);
            }
        } finally {
            starts.writeLock().unlock();
        }
    }

    /** Keeps {@link #registering} waiting until the result is unlocked, so that a registration reports every container. */
    Lock admitStarts() throws NMNotYetReadyException {
        awaitRegistration();
        Lock lock = starts.readLock();
        lock.lock();
        if (registration.getCount() > 0) {
            lock.unlock();
            throw new NMNotYetReadyException("This NodeManager is registering with its ResourceManager");
        }
        return lock;
    }

    void serve(NodeId id) {
        node = id;
    }

    void registered(long resourceManagerId, SigningKey containerKey, SigningKey callerKey) {
        resourceManager = resourceManagerId;
        containerKeys.add(containerKey);
        // Last, because this key lets callers in.
        callerKeys.add(callerKey);
        registration.countDown();
    }

    @Override
    public byte[] retrievePassword(NMTokenIdentifier caller) throws InvalidToken {
        Optional<SigningKey> known = keyOf(caller);
        if (known.isEmpty() && awaitRegistration()) {
            known = keyOf(caller);
        }
        SigningKey key = known.orElseThrow(() -> new InvalidToken("The NMToken of " + caller.getApplicationAttemptId()
                + " is signed with a key that this NodeManager does not have"));
        if (!Ids.of(caller.getNodeId()).equals(node)) {
            throw new InvalidToken("The NMToken is for " + caller.getNodeId() + ", but this NodeManager is " + node);
        }
        return key.password(caller.getBytes());
    }

    private Optional<SigningKey> keyOf(NMTokenIdentifier caller) {
        return callerKeys
                .find(caller.getKeyId())
                .or(() -> Optional.ofNullable(attemptKeys.get(Ids.of(caller.getApplicationAttemptId())))
                        .filter(key -> key.id() == caller.getKeyId()));
    }

    private boolean awaitRegistration() {
        try {
            return registration.await(REGISTRATION_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * Reads a container token.
     *
     * @throws InvalidToken unless the ResourceManager signed it, for this node
     */
    ContainerTokenIdentifierProto verify(TokenProto token) throws InvalidToken {
        ContainerTokenIdentifierProto grant;
        try {
            grant = ContainerTokenIdentifierProto.parseFrom(token.getIdentifier());
        } catch (InvalidProtocolBufferException e) {
            throw new InvalidToken("The container token cannot be read: " + e.getMessage());
        }
        String subject = "The token of " + Ids.of(grant.getContainerId());
        if (containerKeys
                .find(grant.getMasterKeyId())
                .filter(key -> key.signed(token))
                .isEmpty()) {
            throw new InvalidToken(subject + " is not signed with a key that this NodeManager has");
        }
        if (!grant.getNmHostAddr().equals(String.valueOf(node))) {
            throw new InvalidToken(subject + " is for " + grant.getNmHostAddr() + ", but this NodeManager is " + node);
        }
        return grant;
    }

    /**
     * Uses a verified token up.
     *
     * @throws YarnException if it does not let this caller start the container now
     */
    void spend(ContainerTokenIdentifierProto grant, NMTokenIdentifier caller) throws YarnException {
        ContainerId container = Ids.of(grant.getContainerId());
        requireOwner(container, caller);
        // MapReduce and operators know this refusal by its first sentence.
        String refused = "Unauthorized request to start container. The token of " + container;
        if (grant.getRmIdentifier() != resourceManager) {
            throw new InvalidContainerException(
                    "Container " + container + " was allocated by a previous ResourceManager");
        }
        long now = System.currentTimeMillis();
        if (grant.getExpiryTimeStamp() < now) {
            throw new YarnException(refused + " expired at " + Instant.ofEpochMilli(grant.getExpiryTimeStamp())
                    + ", and it is now " + Instant.ofEpochMilli(now) + ". Check that the machines' clocks agree.");
        }
        if (spent.putIfAbsent(container, grant.getExpiryTimeStamp()) != null) {
            throw new YarnException(refused + " has been used already.");
        }
        callerKeys.find(caller.getKeyId()).ifPresent(key -> {
            AttemptId attempt = Ids.of(caller.getApplicationAttemptId());
            if (!key.equals(attemptKeys.put(attempt, key))) {
                journal.put(ATTEMPT_KEY + attempt, new AttemptKey(attempt, key.stored()));
            }
        });
    }

    /** Any attempt of an application may act on its containers, since containers can outlive an attempt. */
    static void requireOwner(ContainerId container, NMTokenIdentifier caller) throws YarnException {
        if (!Ids.of(caller.getApplicationAttemptId()).application().equals(container.application())) {
            throw new YarnException("Unauthorized request: " + container + " does not belong to the application of "
                    + caller.getApplicationAttemptId());
        }
    }

    /** Drops what is kept for finished applications and expired tokens. */
    void dropExpired(Set<ApplicationId> finished) {
        long now = System.currentTimeMillis();
        spent.values().removeIf(expiry -> expiry < now);
        for (AttemptId attempt : List.copyOf(attemptKeys.keySet())) {
            if (finished.contains(attempt.application())) {
                attemptKeys.remove(attempt);
                journal.remove(ATTEMPT_KEY + attempt);
            }
        }
    }

    @Override
    public NMTokenIdentifier createIdentifier() {
        return new NMTokenIdentifier();
    }

    @Override
    protected byte[] createPassword(NMTokenIdentifier identifier) {
        throw new UnsupportedOperationException("A NodeManager issues no tokens");
    }
}
