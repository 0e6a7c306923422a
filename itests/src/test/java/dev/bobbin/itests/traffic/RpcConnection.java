package dev.bobbin.itests.traffic;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import org.apache.hadoop.ipc.ClientId;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.protobuf.IpcConnectionContextProtos.IpcConnectionContextProto;
import org.apache.hadoop.ipc.protobuf.IpcConnectionContextProtos.UserInformationProto;
import org.apache.hadoop.ipc.protobuf.ProtobufRpcEngine2Protos.RequestHeaderProto;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcKindProto;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcRequestHeaderProto;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcResponseHeaderProto;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcSaslProto;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.CodedInputStream;
import org.apache.hadoop.thirdparty.protobuf.CodedOutputStream;
import org.apache.hadoop.thirdparty.protobuf.ExtensionRegistryLite;
import org.apache.hadoop.thirdparty.protobuf.MessageLite;
import org.apache.hadoop.thirdparty.protobuf.Parser;
import org.apache.hadoop.thirdparty.protobuf.UnsafeByteOperations;

/** A connection in Hadoop's RPC. Hadoop's client takes two threads for each and hands every call between them, which would cost as much as serving it. */
final class RpcConnection {
    private static final int CONTEXT_CALL = -3;
    private static final int SASL_CALL = -33;
    private static final int TIMEOUT_MILLIS = 120_000;

    private final DataInputStream in;
    private final DataOutputStream out;
    private final String protocol;
    private final ByteString clientId = ByteString.copyFrom(ClientId.getClientId());
    private int calls;

    /** A user, who has a token if it is a master. */
    record Identity(String user, Optional<TokenProto> token) {
        static Identity of(String user) {
            return new Identity(user, Optional.empty());
        }
    }

    RpcConnection(Socket socket, int port, String protocol, Identity identity) throws IOException {
        this.protocol = protocol;
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), TIMEOUT_MILLIS);
        if (socket.getLocalPort() == port) {
            throw new ConnectException("Nothing listens on " + port);
        }
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));

        out.write(new byte[] {'h', 'r', 'p', 'c', 9, 0, (byte) (identity.token().isPresent() ? SASL_CALL : 0)});
        IpcConnectionContextProto.Builder context =
                IpcConnectionContextProto.newBuilder().setProtocol(protocol);
        if (identity.token().isPresent()) {
            prove(identity.token().get());
        } else {
            context.setUserInfo(UserInformationProto.newBuilder().setEffectiveUser(identity.user()));
        }
        send(CONTEXT_CALL, context.build());
    }

    private void prove(TokenProto token) throws IOException {
        RpcSaslProto.SaslAuth offer =
                negotiate(RpcSaslProto.newBuilder().setState(RpcSaslProto.SaslState.NEGOTIATE)).getAuthsList().stream()
                        .filter(each -> each.getMethod().equals("TOKEN"))
                        .findFirst()
                        .orElseThrow();
        SaslClient sasl = Sasl.createSaslClient(
                new String[] {offer.getMechanism()},
                null,
                offer.getProtocol(),
                offer.getServerId(),
                Map.of(),
                questions -> Stream.of(questions).forEach(question -> answer(question, token)));
        negotiate(RpcSaslProto.newBuilder()
                .setState(RpcSaslProto.SaslState.INITIATE)
                .addAuths(offer.toBuilder().clearChallenge())
                .setToken(ByteString.copyFrom(
                        sasl.evaluateChallenge(offer.getChallenge().toByteArray()))));
    }

    private static void answer(Callback question, TokenProto token) {
        Base64.Encoder base64 = Base64.getEncoder();
        if (question instanceof NameCallback name) {
            name.setName(base64.encodeToString(token.getIdentifier().toByteArray()));
        } else if (question instanceof PasswordCallback password) {
            password.setPassword(
                    base64.encodeToString(token.getPassword().toByteArray()).toCharArray());
        } else if (question instanceof RealmCallback realm) {
            realm.setText(realm.getDefaultText());
        }
    }

    private RpcSaslProto negotiate(RpcSaslProto.Builder step) throws IOException {
        send(SASL_CALL, step.build());
        out.flush();
        return receive(RpcSaslProto.parser()).getValue();
    }

    /**
     * Makes the calls at once, and returns their replies in the same order.
     *
     * @throws RemoteException if one is refused. The connection is of no use after any exception
     */
    <T extends MessageLite> List<T> call(String method, List<? extends MessageLite> requests, Parser<T> parser)
            throws IOException {
        RequestHeaderProto header = RequestHeaderProto.newBuilder()
                .setMethodName(method)
                .setDeclaringClassProtocolName(protocol)
                .setClientProtocolVersion(1)
                .build();
        int first = calls;
        for (MessageLite request : requests) {
            send(calls++, header, request);
        }
        out.flush();
        List<T> replies = new ArrayList<>(Collections.nCopies(requests.size(), null));
        for (int count = 0; count < requests.size(); count++) {
            Map.Entry<Integer, T> reply = receive(parser);
            replies.set(reply.getKey() - first, reply.getValue());
        }
        return replies;
    }

    private void send(int call, MessageLite... body) throws IOException {
        List<MessageLite> parts = new ArrayList<>(List.of(RpcRequestHeaderProto.newBuilder()
                .setRpcKind(RpcKindProto.RPC_PROTOCOL_BUFFER)
                .setRpcOp(RpcRequestHeaderProto.OperationProto.RPC_FINAL_PACKET)
                .setCallId(call)
                .setClientId(clientId)
                .build()));
        Collections.addAll(parts, body);
        int length = 0;
        for (MessageLite part : parts) {
            length += CodedOutputStream.computeMessageSizeNoTag(part);
        }
        byte[] frame = new byte[length];
        CodedOutputStream encoder = CodedOutputStream.newInstance(frame);
        for (MessageLite part : parts) {
            encoder.writeMessageNoTag(part);
        }
        out.writeInt(length);
        out.write(frame);
    }

    /** A reply, under the number of its call. */
    private <T extends MessageLite> Map.Entry<Integer, T> receive(Parser<T> parser) throws IOException {
        byte[] frame = new byte[in.readInt()];
        in.readFully(frame);
        CodedInputStream decoder = UnsafeByteOperations.unsafeWrap(frame).newCodedInput();
        decoder.enableAliasing(true);
        ExtensionRegistryLite none = ExtensionRegistryLite.getEmptyRegistry();
        RpcResponseHeaderProto header = decoder.readMessage(RpcResponseHeaderProto.parser(), none);
        if (header.getStatus() != RpcResponseHeaderProto.RpcStatusProto.SUCCESS) {
            throw new RemoteException(header.getExceptionClassName(), header.getErrorMsg());
        }
        return Map.entry(header.getCallId(), decoder.readMessage(parser, none));
    }
}
