package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.resourcemanager.membership.SystemCredentials;
import java.util.List;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.SystemCredentialsForAppsProto;

/** Puts the system credentials in the replies to nodes that have another version, and encodes each version once. Thread-safe. */
final class CredentialsSender {
    private long version;
    private List<SystemCredentialsForAppsProto> encoded = List.of();

    void addTo(NodeHeartbeatResponseProto.Builder response, long known, SystemCredentials credentials) {
        response.setTokenSequenceNo(credentials.version());
        if (known != credentials.version()) {
            response.addAllSystemCredentialsForApps(encode(credentials));
        }
    }

    private synchronized List<SystemCredentialsForAppsProto> encode(SystemCredentials credentials) {
        if (version != credentials.version()) {
            version = credentials.version();
            encoded = credentials.files().entrySet().stream()
                    .map(file -> SystemCredentialsForAppsProto.newBuilder()
                            .setAppId(Ids.proto(file.getKey()))
                            // Hadoop's node cannot read an empty file.
                            .setCredentialsForApp(
                                    file.getValue().size() == 0
                                            ? Tokens.file(new Credentials())
                                            : ByteString.copyFrom(
                                                    file.getValue().bytes()))
                            .build())
                    .toList();
        }
        return encoded;
    }
}
