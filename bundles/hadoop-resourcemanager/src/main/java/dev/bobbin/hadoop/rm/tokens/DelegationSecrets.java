package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.wire.StoredKey;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenSecretManager;
import org.apache.hadoop.security.token.delegation.DelegationKey;
import org.apache.hadoop.yarn.security.client.RMDelegationTokenIdentifier;

/** Issues the tokens with which a job acts for its user on the clients' port, and keeps them in the store. Thread-safe. */
public final class DelegationSecrets extends AbstractDelegationTokenSecretManager<RMDelegationTokenIdentifier>
        implements AutoCloseable {
    static final String KEY = "delegation/key/";
    static final String TOKEN = "delegation/token/";
    static final String SEQUENCE = "delegation/sequence";
    private static final String PREFIX = "yarn.resourcemanager.delegation.";

    private final Journal journal;

    record Key(StoredKey key, long expiresAt) {
        static Key of(DelegationKey key) {
            return new Key(
                    new StoredKey(key.getKeyId(), Base64.getEncoder().encodeToString(key.getEncodedKey())),
                    key.getExpiryDate());
        }

        DelegationKey toHadoop() {
            return new DelegationKey(key.id(), expiresAt, Base64.getDecoder().decode(key.secret()));
        }
    }

    /** The identifier is in Base64. The password follows from it and a key. */
    record Issued(String identifier, long renewBy) {}

    private DelegationSecrets(Settings settings, Journal journal) {
        super(
                settings.millis(PREFIX + "key.update-interval", Duration.ofDays(1))
                        .toMillis(),
                settings.millis(PREFIX + "token.max-lifetime", Duration.ofDays(7))
                        .toMillis(),
                settings.millis(PREFIX + "token.renew-interval", Duration.ofDays(1))
                        .toMillis(),
                Duration.ofMinutes(5).toMillis());
        this.journal = journal;
    }

    /** Reads the settings that {@link #start} does. */
    public static void check(Settings settings, Journal journal) {
        new DelegationSecrets(settings, journal);
    }

    /** Takes up the tokens that are stored. */
    public static DelegationSecrets start(Settings settings, Journal journal) throws IOException {
        DelegationSecrets secrets = new DelegationSecrets(settings, journal);
        for (Key stored : journal.read(KEY, Key.class).values()) {
            secrets.addKey(stored.toHadoop());
        }
        for (Issued stored : journal.read(TOKEN, Issued.class).values()) {
            secrets.addPersistedDelegationToken(
                    identifier(Base64.getDecoder().decode(stored.identifier())), stored.renewBy());
        }
        secrets.setDelegationTokenSeqNum(Math.max(
                secrets.getDelegationTokenSeqNum(),
                journal.find(SEQUENCE, Integer.class).orElse(0)));
        secrets.startThreads();
        return secrets;
    }

    static RMDelegationTokenIdentifier identifier(byte[] bytes) throws IOException {
        RMDelegationTokenIdentifier identifier = new RMDelegationTokenIdentifier();
        identifier.readFields(new DataInputStream(new ByteArrayInputStream(bytes)));
        return identifier;
    }

    long expiryOf(RMDelegationTokenIdentifier identifier) throws InvalidToken {
        return checkToken(identifier).getRenewDate();
    }

    /** Compares short names, since an owner is a principal if the token came by RPC, and a user if by HTTP. */
    public RMDelegationTokenIdentifier cancel(Token<RMDelegationTokenIdentifier> token, String user)
            throws IOException {
        UserGroupInformation owner = identifier(token.getIdentifier()).getUser();
        return cancelToken(token, owner != null && owner.getShortUserName().equals(user) ? owner.getUserName() : user);
    }

    @Override
    public RMDelegationTokenIdentifier createIdentifier() {
        return new RMDelegationTokenIdentifier();
    }

    @Override
    protected void storeNewMasterKey(DelegationKey key) {
        journal.put(KEY + key.getKeyId(), Key.of(key));
    }

    /** A key's expiry is put off when it is retired. */
    @Override
    protected void updateDelegationKey(DelegationKey key) throws IOException {
        super.updateDelegationKey(key);
        storeNewMasterKey(key);
    }

    @Override
    protected void removeStoredMasterKey(DelegationKey key) {
        journal.remove(KEY + key.getKeyId());
    }

    @Override
    protected void storeNewToken(RMDelegationTokenIdentifier identifier, long renewBy) {
        journal.put(SEQUENCE, getDelegationTokenSeqNum());
        updateStoredToken(identifier, renewBy);
    }

    @Override
    protected void updateStoredToken(RMDelegationTokenIdentifier identifier, long renewBy) {
        journal.put(
                TOKEN + identifier.getSequenceNumber(),
                new Issued(Base64.getEncoder().encodeToString(identifier.getBytes()), renewBy));
    }

    @Override
    protected void removeStoredToken(RMDelegationTokenIdentifier identifier) {
        journal.remove(TOKEN + identifier.getSequenceNumber());
    }

    @Override
    public void close() {
        stopThreads();
    }
}
