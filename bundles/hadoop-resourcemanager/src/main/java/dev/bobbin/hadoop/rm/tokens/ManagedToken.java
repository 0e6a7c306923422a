package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.hadoop.site.bridge.HadoopLibrary;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** A token that the daemon's user renews and cancels. It equals the same token under other settings. */
record ManagedToken(Token<?> token, long renewableUntil, IssuerClient issuer, Configuration hadoop)
        implements DelegationTokens.Renewable {
    @Override
    public long renew() throws IOException {
        return asDaemon(() -> issuer.renew(token, hadoop));
    }

    @Override
    public void cancel() throws IOException {
        asDaemon(() -> {
            issuer.cancel(token, hadoop);
            return true;
        });
    }

    @Override
    public boolean isForHdfs() {
        return Tokens.isForHdfs(token);
    }

    static <T> T asDaemon(PrivilegedExceptionAction<T> action) throws IOException {
        try {
            return HadoopContext.call(() -> {
                UserGroupInformation daemon = UserGroupInformation.getLoginUser();
                // RPC does this by itself, and HTTP does not.
                daemon.checkTGTAndReloginFromKeytab();
                return daemon.doAs(action);
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The ResourceManager is stopping");
        } catch (Exception | LinkageError e) {
            boolean isInvalid = ExceptionUtils.indexOfType(e, SecretManager.InvalidToken.class) >= 0
                    || e instanceof HadoopLibrary.RejectedTokenException;
            throw isInvalid
                    ? new DelegationTokens.InvalidTokenException(Causes.summary(e), e)
                    : new IOException(Causes.summary(e), e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ManagedToken that && token.equals(that.token);
    }

    @Override
    public int hashCode() {
        return token.hashCode();
    }

    @Override
    public String toString() {
        return token.getKind() + " for " + token.getService();
    }
}
