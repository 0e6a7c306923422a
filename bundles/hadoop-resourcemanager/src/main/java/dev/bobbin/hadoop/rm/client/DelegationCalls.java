package dev.bobbin.hadoop.rm.client;

import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.tokens.DelegationSecrets;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.proto.SecurityProtos.CancelDelegationTokenRequestProto;
import org.apache.hadoop.security.proto.SecurityProtos.GetDelegationTokenRequestProto;
import org.apache.hadoop.security.proto.SecurityProtos.GetDelegationTokenResponseProto;
import org.apache.hadoop.security.proto.SecurityProtos.RenewDelegationTokenRequestProto;
import org.apache.hadoop.security.proto.SecurityProtos.RenewDelegationTokenResponseProto;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.security.client.RMDelegationTokenIdentifier;

/** The calls that issue, renew and cancel delegation tokens.  */
public record DelegationCalls(DelegationSecrets secrets, TokenStore store) {

    public void addTo(CallTable table) {
        table.on(GetDelegationTokenRequestProto.class, this::issue)
                .on(RenewDelegationTokenRequestProto.class, this::renew)
                .onCommand(CancelDelegationTokenRequestProto.class, this::cancel);
    }

    private GetDelegationTokenResponseProto issue(GetDelegationTokenRequestProto request) throws YarnException {
        UserGroupInformation caller = ticketHolder();
        RMDelegationTokenIdentifier identifier = new RMDelegationTokenIdentifier(
                new Text(caller.getUserName()),
                new Text(request.getRenewer()),
                caller.getRealUser() == null
                        ? null
                        : new Text(caller.getRealUser().getUserName()));
        Token<?> token = store.issue(
                request.getRenewer(), secrets.getCurrentTokensSize(), () -> new Token<>(identifier, secrets));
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
        String renewer = ticketHolder().getShortUserName();
        long expiry = store.change(() -> secrets.renewToken(RpcProxy.token(request.getToken()), renewer));
        return RenewDelegationTokenResponseProto.newBuilder()
                .setNewExpiryTime(expiry)
                .build();
    }

    private void cancel(CancelDelegationTokenRequestProto request) throws YarnException, IOException {
        String caller = ticketHolder().getShortUserName();
        store.change(() -> secrets.cancel(RpcProxy.token(request.getToken()), caller));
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
