package dev.bobbin.hadoop.node.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.SystemCredentialsForAppsProto;
import org.junit.jupiter.api.Test;

class SystemTokensTest {
    private static final ApplicationId APPLICATION = new ApplicationId(1, 1);

    private final SystemTokens tokens = new SystemTokens(Duration.ofMinutes(5));

    /** Each token is a name, which is also its alias, and a service. */
    private static ByteString file(String... namesAndServices) {
        Credentials credentials = new Credentials();
        for (String each : namesAndServices) {
            String[] parts = each.split("@", -1);
            credentials.addToken(
                    new Text(parts[0]),
                    new Token<>(
                            parts[0].getBytes(UTF_8),
                            new byte[1],
                            new Text("HDFS_DELEGATION_TOKEN"),
                            new Text(parts[1])));
        }
        return Tokens.file(credentials);
    }

    private void receive(long version, ByteString file) {
        tokens.note(NodeHeartbeatResponseProto.newBuilder()
                .setTokenSequenceNo(version)
                .addSystemCredentialsForApps(SystemCredentialsForAppsProto.newBuilder()
                        .setAppId(Ids.proto(APPLICATION))
                        .setCredentialsForApp(file))
                .build());
    }

    private List<String> namesWith(ByteString own) throws IOException {
        Submitter current = tokens.addTo(APPLICATION, new Submitter("ada", new Bytes(own.toByteArray())));
        return Tokens.credentials(ByteString.copyFrom(current.credentials().toArray())).getAllTokens().stream()
                .map(token -> new String(token.getIdentifier(), UTF_8))
                .toList();
    }

    @Test
    void aNewTokenDisplacesOnlyThatOfItsServiceAndOutlastsQuietHeartbeats() throws IOException {
        ByteString own = file("old@near", "other@far");
        assertThat(namesWith(own)).containsExactlyInAnyOrder("old", "other");

        receive(7, file("new@near"));
        tokens.note(
                NodeHeartbeatResponseProto.newBuilder().setTokenSequenceNo(7).build());

        assertThat(tokens.version()).isEqualTo(7);
        assertThat(namesWith(own)).containsExactlyInAnyOrder("new", "other");
    }

    @Test
    void anApplicationWithoutTokensWaitsForTheNextHeartbeat() throws Exception {
        FutureTask<List<String>> names = new FutureTask<>(() -> namesWith(file()));
        Thread download = new Thread(names);
        download.start();
        await().until(() -> download.getState() == Thread.State.TIMED_WAITING);

        receive(1, file("new@near"));

        assertThat(names.get()).containsExactly("new");
    }
}
