package dev.bobbin.daemon.store;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One ResourceManager's link to the service in which all of them elect a leader and share a store. Thread-safe. */
public interface LeaderElection extends AutoCloseable {
    /** A store that is this process's to write until another claims it. */
    interface Claim extends Store {
        /** Whether it is gone for good. Until then, one that is not held may come to be held again. */
        boolean isLost();

        /**
         * Lets the other candidates watch this process until the result is closed, so that they need not wait for its session to end if it
         * dies. A claim that no election has given is not watched. Call it once.
         *
         * @param address to listen on, with the port 0 for any
         * @param host by which the others reach it
         */
        Closeable admitWatchers(InetSocketAddress address, String host) throws IOException;
    }

    /**
     * Becomes the newest candidate for leadership, giving up any earlier candidacy.
     *
     * @param onDoubt runs as soon as the leader may have gone. Its result is closed unless this one is elected then, and with the candidacy
     */
    void stand(Supplier<? extends Closeable> onDoubt) throws IOException;

    /** Gives up its candidacy, if it has one. */
    void withdraw() throws IOException;

    boolean isElected();

    /** Makes the store, or takes it from whoever has it, whose writes fail from then on. If this one is elected, the claim ends with its term. */
    Claim claim() throws IOException;

    /**
     * The store without a claim. It has no entries if there is none.
     *
     * @throws IOException with the cause and its remedy, if a claim would fail
     */
    StoreView view() throws IOException;

    /** Tells the others, for as long as this one is connected, whether it is without a store. */
    void declareEmpty(boolean isEmpty) throws IOException;

    /** The ids of those that have declared themselves empty. */
    Set<String> emptyMembers() throws IOException;

    /** Where the store is, for messages. */
    String place();

    /** Waits for at most a session's time-out. */
    void awaitConnection() throws IOException;

    /** The id of the ResourceManager that claimed the store last, if the service can say. */
    Optional<String> lastClaimant();

    boolean isConnected();

    @Override
    void close();
}
