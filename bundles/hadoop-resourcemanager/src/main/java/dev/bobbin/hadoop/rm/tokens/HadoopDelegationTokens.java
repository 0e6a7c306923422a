package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Reads the tokens of a submission, and renews and cancels them as the daemon's user through Hadoop's renewers. */
public final class HadoopDelegationTokens implements DelegationTokens {
    private final YarnConfiguration hadoop;

    public HadoopDelegationTokens(YarnConfiguration hadoop) {
        this.hadoop = new YarnConfiguration(hadoop);
        // A submitter waits for the first renewal, and the caller repeats later ones.
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        this.hadoop.setInt(CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, 60_000);
    }

    @Override
    public List<Renewable> of(Submission submission) throws IOException {
        return HadoopContext.call(() -> {
            List<Renewable> tokens = new ArrayList<>();
            for (Token<?> token : SubmissionContext.of(submission).credentials().getAllTokens()) {
                if (token.isManaged() && !namesNoRenewer(token)) {
                    tokens.add(new ManagedToken(token, hadoop));
                }
            }
            return tokens;
        });
    }

    private static boolean namesNoRenewer(Token<?> token) throws IOException {
        return token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier identifier
                && identifier.getRenewer().getLength() == 0;
    }

    @Override
    public boolean mayBeCancelled(Submission submission) {
        return SubmissionContext.of(submission).context().getCancelTokensWhenComplete();
    }

    private record ManagedToken(Token<?> token, YarnConfiguration hadoop) implements Renewable {
        @Override
        public long renew() throws IOException {
            return asDaemon(() -> token.renew(hadoop));
        }

        @Override
        public void cancel() throws IOException {
            asDaemon(() -> {
                token.cancel(hadoop);
                return true;
            });
        }

        private static <T> T asDaemon(PrivilegedExceptionAction<T> action) throws IOException {
            try {
                return HadoopContext.call(
                        () -> UserGroupInformation.getLoginUser().doAs(action));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("The ResourceManager is stopping");
            } catch (SecretManager.InvalidToken e) {
                throw new InvalidTokenException(Causes.summary(e), e);
            } catch (Exception | LinkageError e) {
                throw new IOException(Causes.summary(e), e);
            }
        }

        @Override
        public String toString() {
            return token.getKind() + " for " + token.getService();
        }
    }
}
