package dev.bobbin.hadoop.rm.calls;

import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.client.Requester;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.UserGroupInformation;

/** Tells, on an RPC handler's thread, who has made the call. */
public final class RpcCaller {
    private RpcCaller() {}

    public static Requester requester() {
        UserGroupInformation caller = RpcServer.caller();
        return new Requester(
                caller.getShortUserName(),
                Requester.Channel.RPC,
                String.valueOf(Server.getRemoteAddress()),
                caller.getUserName());
    }
}
