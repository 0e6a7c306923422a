package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;

/** The system credentials: tokens that the ResourceManager has obtained for applications whose own will not do. Thread-safe. */
final class SystemTokens {
    private final Duration patience;
    private final Map<ApplicationId, ByteString> files = new HashMap<>();
    private long version;

    /** @param patience how long to wait for those of an application without a token for HDFS, whose master may come first */
    SystemTokens(Duration patience) {
        this.patience = patience;
    }

    /** The ResourceManager sends them all whenever it has another version. */
    synchronized long version() {
        return version;
    }

    synchronized void note(NodeHeartbeatResponseProto response) {
        version = response.getTokenSequenceNo();
        if (response.getSystemCredentialsForAppsCount() > 0) {
            files.clear();
            response.getSystemCredentialsForAppsList()
                    .forEach(each -> files.put(Ids.of(each.getAppId()), each.getCredentialsForApp()));
            notifyAll();
        }
    }

    /** Each takes the place of the application's own token of its kind and service. */
    Submitter addTo(ApplicationId application, Submitter submitter) throws IOException {
        Credentials own =
                Tokens.credentials(ByteString.copyFrom(submitter.credentials().toArray()));
        boolean hasOwn = own.getAllTokens().stream().anyMatch(Tokens::isForHdfs);
        Optional<ByteString> file = await(application, hasOwn ? Duration.ZERO : patience);
        if (file.isEmpty()) {
            return submitter;
        }
        Credentials merged = Tokens.credentials(file.get());
        own.getTokenMap().forEach((alias, token) -> {
            if (merged.getToken(alias) == null
                    && merged.getAllTokens().stream().noneMatch(other -> serveTheSame(token, other))) {
                merged.addToken(alias, token);
            }
        });
        own.getSecretKeyMap().forEach(merged::addSecretKey);
        return new Submitter(submitter.user(), new Bytes(Tokens.file(merged).toByteArray()));
    }

    private static boolean serveTheSame(Token<?> one, Token<?> other) {
        return one.getKind().equals(other.getKind()) && one.getService().equals(other.getService());
    }

    private synchronized Optional<ByteString> await(ApplicationId application, Duration limit) throws IOException {
        long end = System.nanoTime() + limit.toNanos();
        try {
            while (!files.containsKey(application) && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
        return Optional.ofNullable(files.get(application));
    }
}
