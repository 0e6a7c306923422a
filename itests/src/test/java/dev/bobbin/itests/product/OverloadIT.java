package dev.bobbin.itests.product;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Strain;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.ipc.RPC.RpcKind;
import org.apache.hadoop.ipc.RpcConstants;
import org.apache.hadoop.ipc.protobuf.ProtobufRpcEngine2Protos.RequestHeaderProto;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcRequestHeaderProto.OperationProto;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.SaslRpcServer.AuthMethod;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.util.ProtoUtil;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationsRequestProto;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A ResourceManager with a heap of 256 MB, and callers who together send or ask for more than that, each on its own connection. */
@ExtendWith(Rig.class)
@Soak
class OverloadIT {
    private static final int NEARLY_THE_LARGEST_REQUEST = (4 << 20) - 10_000;
    private static final int CALLERS = 100;
    private static final int LONG_LIST = 800;
    private static final String LONG_NAMED = "LONG";
    private static Cluster cluster;
    private final List<Socket> sockets = new ArrayList<>();

    @BeforeAll
    static void start() {
        cluster = Strain.smallHeapCluster(Map.of());
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void hangUp() throws Exception {
        for (Socket socket : sockets) {
            socket.close();
        }
        itGoesOnServing();
    }

    private static void itGoesOnServing() throws Exception {
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            assertThat(master.obtain(128).getResource().getMemorySize()).isEqualTo(128);
        }
    }

    @Test
    void callersWhoStallInTheMiddleOfALargeRequest() throws Exception {
        byte[] beginning =
                ByteBuffer.allocate(1024).putInt(NEARLY_THE_LARGEST_REQUEST).array();
        for (int caller = 0; caller < CALLERS; caller++) {
            connect().getOutputStream().write(beginning);
        }
        itGoesOnServing();
        assertThat(sockets.get(0).getInputStream().read())
                .as("the first is hung up on, to make room")
                .isEqualTo(-1);
    }

    @Test
    void mastersWhoAllSendTheirLongestListOfAsks() throws Exception {
        AllocateRequest request = AllocateRequest.newBuilder()
                .askList(IntStream.range(0, 50_000)
                        .mapToObj(host -> ResourceRequest.newInstance(
                                Priority.newInstance(1), "h" + host, Resource.newInstance(128, 1), 0))
                        .toList())
                .build();
        List<Callable<Integer>> calls = new ArrayList<>();
        while (calls.size() < CALLERS) {
            ApplicationMasterProtocol master = Strain.bareMaster(cluster);
            calls.add(() -> master.allocate(request).getResponseId());
        }
        for (Future<Integer> answer : Strain.atOnce(CALLERS, calls)) {
            assertThat(answer.get()).isEqualTo(1);
        }
    }

    @Test
    void usersWhoAllSendTooLargeASubmission() throws Exception {
        SubmitApplicationRequest request =
                SubmitApplicationRequest.newInstance(Strain.unmanaged(cluster, NEARLY_THE_LARGEST_REQUEST));
        List<Callable<Object>> calls = new ArrayList<>();
        while (calls.size() < CALLERS) {
            ApplicationClientProtocol client = clientOf("user" + calls.size());
            calls.add(() -> client.submitApplication(request));
        }
        for (Future<Object> answer : Strain.atOnce(CALLERS, calls)) {
            assertThatThrownBy(answer::get).hasMessageContaining("up to 1048576 bytes");
        }
    }

    @Test
    void usersWhoAllAskForALongList() throws Exception {
        makeTheListLong();
        List<Callable<Integer>> calls = new ArrayList<>();
        while (calls.size() < CALLERS) {
            ApplicationClientProtocol client = clientOf("user" + calls.size());
            calls.add(() -> client.getApplications(GetApplicationsRequest.newInstance(Set.of(LONG_NAMED)))
                    .getApplicationList()
                    .size());
        }
        for (Future<Integer> answer : Strain.atOnce(CALLERS, calls)) {
            assertThat(answer.get()).isEqualTo(LONG_LIST);
        }
    }

    @Test
    void scriptsThatAllAskForALongList() throws Exception {
        makeTheListLong();
        Callable<Integer> call = () -> cluster.rest("apps?applicationTypes=" + LONG_NAMED)
                .at("/apps/app")
                .size();
        for (Future<Integer> answer : Strain.atOnce(CALLERS, Collections.nCopies(CALLERS, call))) {
            assertThat(answer.get()).isEqualTo(LONG_LIST);
        }
    }

    @Test
    void aCallerWhoReadsNoReply() throws Exception {
        makeTheListLong();
        Socket socket = connect();
        String protocol = "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB";
        send(
                socket,
                RpcConstants.CONNECTION_CONTEXT_CALL_ID,
                ProtoUtil.makeIpcConnectionContext(
                        protocol, UserGroupInformation.createRemoteUser("deaf"), AuthMethod.SIMPLE));
        RequestHeaderProto list = RequestHeaderProto.newBuilder()
                .setDeclaringClassProtocolName(protocol)
                .setClientProtocolVersion(1)
                .setMethodName("getApplications")
                .build();
        for (int call = 0; call < CALLERS; call++) {
            send(socket, call, list, GetApplicationsRequestProto.getDefaultInstance());
        }
        Patience.await("the server to hang up")
                .until(() -> cluster.daemons().get(0).stderr().contains("its replies have not been read"));
    }

    /** Makes the list of applications some 8 MB long. */
    private static void makeTheListLong() throws Exception {
        for (int have = cluster.client().getApplications(Set.of(LONG_NAMED)).size(); have < LONG_LIST; have++) {
            ApplicationSubmissionContext submission = Strain.unmanaged(cluster, 1);
            submission.setApplicationType(LONG_NAMED);
            submission.setApplicationName("n".repeat(10_000));
            cluster.client().submitApplication(submission);
        }
    }

    private Socket connect() throws IOException {
        InetSocketAddress server =
                NetUtils.createSocketAddr(cluster.configuration().get(YarnConfiguration.RM_ADDRESS));
        Socket socket = new Socket(server.getAddress(), server.getPort());
        sockets.add(socket);
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        socket.getOutputStream().write("hrpc".getBytes(US_ASCII));
        socket.getOutputStream().write(new byte[] {9, 0, 0}); // version, service class, no SASL
        return socket;
    }

    private static void send(Socket socket, int callId, Message... parts) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        ProtoUtil.makeRpcRequestHeader(
                        RpcKind.RPC_PROTOCOL_BUFFER, OperationProto.RPC_FINAL_PACKET, callId, 0, new byte[16])
                .writeDelimitedTo(request);
        for (Message part : parts) {
            part.writeDelimitedTo(request);
        }
        new DataOutputStream(socket.getOutputStream()).writeInt(request.size());
        request.writeTo(socket.getOutputStream());
    }

    private static ApplicationClientProtocol clientOf(String user) throws Exception {
        return Strain.proxy(cluster, UserGroupInformation.createRemoteUser(user), ApplicationClientProtocol.class);
    }
}
