package dev.bobbin.hadoop.rm.tokens;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenRenewer;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.junit.jupiter.api.Test;

class HadoopDelegationTokensTest {
    private static final Text KIND = new Text("TEST_TOKEN");
    private static final long EXPIRY = 42;
    private static final Set<String> CANCELLED = ConcurrentHashMap.newKeySet();

    /** Hadoop finds it through {@code META-INF/services}. */
    public static final class Issuer extends TokenRenewer {
        @Override
        public boolean handleKind(Text kind) {
            return KIND.equals(kind);
        }

        @Override
        public boolean isManaged(Token<?> token) {
            return true;
        }

        @Override
        public long renew(Token<?> token, org.apache.hadoop.conf.Configuration hadoop) {
            return EXPIRY;
        }

        @Override
        public void cancel(Token<?> token, org.apache.hadoop.conf.Configuration hadoop) {
            CANCELLED.add(token.getService().toString());
        }
    }

    private static Submission withToken(ApplicationId id) throws IOException {
        Credentials credentials = new Credentials();
        credentials.addToken(KIND, new Token<>(new byte[0], new byte[0], KIND, new Text(id.toString())));
        ByteString.Output tokens = ByteString.newOutput();
        credentials.writeTokenStorageToStream(new DataOutputStream(tokens));
        var context = ApplicationSubmissionContextProto.newBuilder();
        context.getAmContainerSpecBuilder().setTokens(tokens.toByteString());
        return new Submission(
                id,
                Ownership.of(User.named("ada")),
                "",
                "",
                "",
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                new SubmissionContext(context.build()).payload());
    }

    @Test
    void aTokenIsTheSameInTwoSubmissionsAndGoesToItsIssuer() throws IOException {
        DelegationTokens tokens = new HadoopDelegationTokens(new YarnConfiguration());
        ApplicationId id = new ApplicationId(1, 1);

        List<DelegationTokens.Renewable> found = tokens.of(withToken(id));

        assertThat(found).isEqualTo(tokens.of(withToken(id))).singleElement().hasToString("TEST_TOKEN for " + id);
        assertThat(found.get(0).renew()).isEqualTo(EXPIRY);
        found.get(0).cancel();
        assertThat(CANCELLED).containsExactly(id.toString());
    }
}
