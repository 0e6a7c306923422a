package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.master.MasterContainers;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringStringMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersRequestProto;

/** Calls nodes by ContainerManagementProtocol, with the tokens that they and the master need. Thread-safe. */
public final class RpcMasterContainers implements MasterContainers {
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(20);

    private final NodeTokenIssuer nodeTokens;
    private final MasterSecrets secrets;
    private final YarnConfiguration hadoop;

    public RpcMasterContainers(NodeTokenIssuer nodeTokens, MasterSecrets secrets, YarnConfiguration hadoop) {
        this.nodeTokens = nodeTokens;
        this.secrets = secrets;
        this.hadoop = new YarnConfiguration(hadoop);
        // A connection belongs to one attempt and serves one call, so each would otherwise hold its threads in vain.
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECTION_MAXIDLETIME_KEY, 0);
    }

    @Override
    public Optional<String> start(Grant master, Submission submission, long submittedAt) throws IOException {
        StartContainersResponseProto response = inHadoop(() -> {
            StartContainersRequestProto request = request(master, submission, submittedAt);
            return call(master, submission.user(), node -> node.startContainers(null, request));
        });
        return response.getFailedRequestsList().stream()
                .findFirst()
                .map(failure -> failure.getException().getMessage());
    }

    private StartContainersRequestProto request(Grant master, Submission submission, long submittedAt)
            throws IOException {
        SubmissionContext submitted = SubmissionContext.of(submission);
        Credentials credentials = submitted.credentials();
        Token<?> token = RpcProxy.token(secrets.issue(master.id().attempt()));
        credentials.addToken(token.getService(), token);
        ByteString.Output tokens = ByteString.newOutput();
        credentials.writeTokenStorageToStream(new DataOutputStream(tokens));

        Map<String, String> environment = new LinkedHashMap<>();
        submitted.master().getEnvironmentList().forEach(entry -> environment.put(entry.getKey(), entry.getValue()));
        environment.put(ApplicationConstants.APPLICATION_WEB_PROXY_BASE_ENV, "/proxy/" + submission.id());
        environment.put(ApplicationConstants.APP_SUBMIT_TIME_ENV, Long.toString(submittedAt));

        ContainerLaunchContextProto.Builder context =
                submitted.master().toBuilder().setTokens(tokens.toByteString()).clearEnvironment();
        environment.forEach((name, value) -> context.addEnvironment(
                StringStringMapProto.newBuilder().setKey(name).setValue(value)));
        return StartContainersRequestProto.newBuilder()
                .addStartContainerRequest(StartContainerRequestProto.newBuilder()
                        .setContainerLaunchContext(context)
                        .setContainerToken(nodeTokens
                                .container(master, submission.user(), submitted.logs())
                                .getContainerToken()))
                .build();
    }

    @Override
    public void stop(Grant master, String user) throws IOException {
        StopContainersRequestProto request = StopContainersRequestProto.newBuilder()
                .addContainerId(Ids.proto(master.id()))
                .build();
        inHadoop(() -> call(master, user, node -> node.stopContainers(null, request)));
    }

    private <T> T call(Grant master, String user, RpcProxy.Call<ContainerManagementProtocolPB, T> call)
            throws IOException {
        AttemptId attempt = master.id().attempt();
        NodeId node = master.node();
        try (RpcProxy<ContainerManagementProtocolPB> proxy = RpcProxy.withToken(
                ContainerManagementProtocolPB.class,
                InetSocketAddress.createUnresolved(node.host(), node.port()),
                attempt,
                nodeTokens.forNode(attempt, node, user),
                hadoop,
                CALL_TIMEOUT)) {
            return proxy.call(call);
        }
    }

    private static <T> T inHadoop(HadoopContext.Call<T, IOException> work) throws IOException {
        try {
            return HadoopContext.call(work);
        } catch (IOException e) {
            throw new IOException(Causes.summary(e), e);
        }
    }
}
