package dev.bobbin.hadoop.rm.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.membership.SystemCredentials;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.io.DataInputByteBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.impl.pb.NodeHeartbeatResponsePBImpl;
import org.apache.hadoop.yarn.server.utils.YarnServerBuilderUtils;
import org.junit.jupiter.api.Test;

/** Reads the replies with the classes that Hadoop's node does. */
class CredentialsSenderTest {
    private static final ApplicationId APPLICATION = new ApplicationId(1, 1);

    private NodeHeartbeatResponse replyTo(long known) {
        NodeHeartbeatResponseProto.Builder response = NodeHeartbeatResponseProto.newBuilder();
        new CredentialsSender().addTo(response, known, new SystemCredentials(5, Map.of(APPLICATION, Payload.EMPTY)));
        return new NodeHeartbeatResponsePBImpl(response.build());
    }

    @Test
    void aNodeGetsReadableFilesUntilItHasTheirVersion() throws IOException {
        NodeHeartbeatResponse first = replyTo(0);
        DataInputByteBuffer file = new DataInputByteBuffer();
        file.reset(YarnServerBuilderUtils.convertFromProtoFormat(first.getSystemCredentialsForApps())
                .get(Ids.record(APPLICATION)));
        Credentials credentials = new Credentials();
        credentials.readTokenStorageStream(file);

        assertThat(credentials.getAllTokens()).isEmpty();
        assertThat(replyTo(first.getTokenSequenceNo()).getSystemCredentialsForApps())
                .isEmpty();
    }
}
