package dev.bobbin.hadoop.rm.client;

import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.tokens.DelegationSecrets;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.proto.SecurityProtos.CancelDelegationTokenRequestProto;
import org.apache.hadoop.security.proto.SecurityProtos.CancelDelegationTokenResponseProto;
import org.apache.hadoop.security.proto.SecurityProtos.GetDelegationTokenRequestProto;
import org.apache.hadoop.security.proto.SecurityProtos.GetDelegationTokenResponseProto;
import org.apache.hadoop.security.proto.SecurityProtos.RenewDelegationTokenRequestProto;
import org.apache.hadoop.security.proto.SecurityProtos.RenewDelegationTokenResponseProto;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.security.client.RMDelegationTokenIdentifier;

/** The calls that issue, renew and cancel delegation tokens. Each change is durable before it is answered. */
public record DelegationCalls(DelegationSecrets secrets, ApplicationStore archive) {
    private static final int MOST_TOKENS =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 16_384);
    private static final int LONGEST_RENEWER = 1024;

    public void addTo(CallTable table) {
        table.on(GetDelegationTokenRequestProto.class, this::issue)
                .on(RenewDelegationTokenRequestProto.class, this::renew)
                .on(CancelDelegationTokenRequestProto.class, this::cancel);
    }

    private GetDelegationTokenResponseProto issue(GetDelegationTokenRequestProto request) throws YarnException {
        UserGroupInformation caller = ticketHolder();
        if (request.getRenewer().length() > LONGEST_RENEWER) {
            throw new YarnException("A renewer's name can have up to " + LONGEST_RENEWER + " characters.");
        }
        if (secrets.getCurrentTokensSize() >= MOST_TOKENS) {
            throw new YarnException("The ResourceManager has " + MOST_TOKENS
                    + " delegation tokens, which is all that its heap allows. Cancel some.");
        }
        // A client that keeps asking a store that cannot be written must not leave a token behind each time.
        archive.sync();
        Token<RMDelegationTokenIdentifier> token = new Token<>(
                new RMDelegationTokenIdentifier(
                        new Text(caller.getUserName()),
                        new Text(request.getRenewer()),
                        caller.getRealUser() == null
                                ? null
                                : new Text(caller.getRealUser().getUserName())),
                secrets);
        archive.sync();
        return GetDelegationTokenResponseProto.newBuilder()
                .setToken(TokenProto.newBuilder()
                        .setIdentifier(ByteString.copyFrom(token.getIdentifier()))
                        .setPassword(ByteString.copyFrom(token.getPassword()))
                        .setKind(token.getKind().toString())
                        .setService(""))
                .build();
    }

    private RenewDelegationTokenResponseProto renew(RenewDelegationTokenRequestProto request)
            throws YarnException, IOException {
        long expiry =
                secrets.renewToken(token(request.getToken()), ticketHolder().getShortUserName());
        archive.sync();
        return RenewDelegationTokenResponseProto.newBuilder()
                .setNewExpiryTime(expiry)
                .build();
    }

    private CancelDelegationTokenResponseProto cancel(CancelDelegationTokenRequestProto request)
            throws YarnException, IOException {
        secrets.cancelToken(token(request.getToken()), ticketHolder().getUserName());
        archive.sync();
        return CancelDelegationTokenResponseProto.getDefaultInstance();
    }

    private static Token<RMDelegationTokenIdentifier> token(TokenProto proto) {
        return RpcProxy.token(proto);
    }

    /** Otherwise one token could be made to last for ever, by fetching the next with it. */
    private static UserGroupInformation ticketHolder() throws YarnException {
        UserGroupInformation caller = RpcServer.caller();
        if (caller.getRealAuthenticationMethod() != UserGroupInformation.AuthenticationMethod.KERBEROS) {
            throw new YarnException(new AccessControlException(
                    "Delegation tokens are issued, renewed and cancelled only for a caller with a Kerberos ticket."));
        }
        return caller;
    }
}
