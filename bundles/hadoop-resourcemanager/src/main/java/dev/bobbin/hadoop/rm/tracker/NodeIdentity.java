package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.wire.RpcServer;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.HadoopKerberosName;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Who may speak as a node, and so be given the keys that sign containers.
 *
 * @param user the short name of the nodes' principal; empty under simple authentication
 */
record NodeIdentity(Optional<String> user) {
    static NodeIdentity of(Configuration configuration) throws IOException {
        if (!configuration.protection().usesKerberos()) {
            return new NodeIdentity(Optional.empty());
        }
        Optional<String> principal = configuration.settings().text(YarnConfiguration.NM_PRINCIPAL);
        return new NodeIdentity(Optional.of(
                principal.isEmpty()
                        ? UserGroupInformation.getLoginUser().getShortUserName()
                        : new HadoopKerberosName(SecurityUtil.getServerPrincipal(
                                        principal.get(),
                                        configuration.address(Endpoint.TRACKER).getHostString()))
                                .getShortName()));
    }

    <R> CallTable.Handler<R> required(CallTable.Handler<R> handler) {
        return user.isEmpty()
                ? handler
                : request -> {
                    UserGroupInformation caller = RpcServer.caller();
                    if (caller.getRealUser() != null
                            || !caller.getShortUserName().equals(user.get())) {
                        throw new YarnException(new AccessControlException(caller.getUserName()
                                + " is not the principal of the nodes (" + YarnConfiguration.NM_PRINCIPAL + ")."));
                    }
                    return handler.answer(request);
                };
    }
}
