package dev.bobbin.hadoop.node.files;

import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Gives work a submitter's identity, and closes the file systems that were opened under it. */
final class Impersonation {
    /** Before a NameNode, for its key provider. The node would open that with its own rights, so it asks the NameNode instead. */
    private static final String KEY_PROVIDER = "dfs-kms-";

    private Impersonation() {}

    interface Work {
        void run(UserGroupInformation user) throws IOException;
    }

    /** The work starts as this process's user. */
    static void with(Submitter submitter, Work work) throws IOException {
        HadoopContext.run(() -> {
            UserGroupInformation user = UserGroupInformation.createRemoteUser(submitter.user());
            Credentials credentials = Tokens.credentials(
                    ByteString.copyFrom(submitter.credentials().toArray()));
            credentials.getSecretKeyMap().keySet().stream()
                    .filter(alias -> alias.toString().startsWith(KEY_PROVIDER))
                    .toList()
                    .forEach(credentials::removeSecretKey);
            user.addCredentials(credentials);
            try {
                work.run(user);
            } catch (IOException | RuntimeException | LinkageError e) {
                throw new IOException(Causes.summary(e), e);
            } finally {
                FileSystem.closeAllForUGI(user);
            }
        });
    }

    /**
     * The settings with which to open a submitter's file systems. HDFS clients of one context share their connection to the KMS,
     * and with it the cookie of whoever has last shown it a ticket.
     */
    static YarnConfiguration settingsOf(Submitter submitter, YarnConfiguration hadoop) {
        YarnConfiguration own = new YarnConfiguration(hadoop);
        own.set(HdfsClientConfigKeys.DFS_CLIENT_CONTEXT, "user " + submitter.user());
        return own;
    }

    static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action) throws IOException {
        try {
            return user.doAs(action);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}
