package dev.bobbin.web.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Protection;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.node.NodeManager;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpError;

/** Who may see an application's containers and logs on a node: its owner, those that it names, and administrators. */
record ViewPermissions(NodeManager node, Identities identities, boolean appliesAcls, AccessList administrators) {
    static ViewPermissions of(NodeContext context) {
        Configuration configuration = context.configuration();
        return new ViewPermissions(
                context.node(),
                context.identities(),
                configuration.protection().appliesAcls(),
                Protection.administrators(configuration.settings()));
    }

    boolean include(Caller caller, ApplicationId application) {
        if (!appliesAcls
                || caller.proof() == Caller.Proof.ADMINISTRATOR
                || caller.name().equals(identities.daemonUser())) {
            return true;
        }
        User user = identities.user(caller.name());
        return administrators.allows(user) || node.mayView(user, application);
    }

    void require(Caller caller, ApplicationId application) {
        // Of an application without logs here, all that anyone can learn is that.
        if (!include(caller, application)
                && !node.containersWithLogs(application).isEmpty()) {
            throw HttpError.forbidden("User " + caller.name() + " may not view " + application
                    + ": that is for its owner, those that its access list names, and administrators.");
        }
    }
}
