package dev.bobbin.hadoop.security;

import dev.bobbin.api.queue.User;
import dev.bobbin.hadoop.wire.RpcServer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says who is calling, with the groups from Hadoop's group mapping. A lookup may be slow: never call it on the kernel's thread. */
public final class Callers {
    private static final Logger LOG = LoggerFactory.getLogger(Callers.class);

    private final Groups groups;
    private final BooleanSupplier areAclsOn;
    private final String daemonUser;

    /** Call it once the daemon has logged in. */
    public Callers(YarnConfiguration hadoop, BooleanSupplier areAclsOn) throws IOException {
        this.daemonUser = UserGroupInformation.getLoginUser().getShortUserName();
        this.groups = new Groups(hadoop);
        this.areAclsOn = areAclsOn;
    }

    /** The caller, as far as access lists need: while those are off, the groups are not looked up. */
    public User current() {
        return areAclsOn.getAsBoolean() ? withGroups() : User.named(name());
    }

    /** The {@link #current} caller; empty for the daemon's user, whom no access list holds back. */
    public Optional<User> subject() {
        return name().equals(daemonUser) ? Optional.empty() : Optional.of(current());
    }

    /** The caller with its groups in any case, for rules that choose a queue by them. */
    public User withGroups() {
        return new User(name(), groupsOf(name()));
    }

    private static String name() {
        return RpcServer.caller().getShortUserName();
    }

    /** The primary group comes first. A user whom the mapping does not know has none. */
    public List<String> groupsOf(String user) {
        try {
            return List.copyOf(groups.getGroupsSet(user));
        } catch (IOException e) {
            LOG.debug("The user {} has no groups", user, e);
            return List.of();
        }
    }

    /** Forgets what has been looked up, here and in the mapping by which Hadoop checks proxy users. */
    public void forgetGroups() {
        groups.refresh();
        Groups.getUserToGroupsMappingService().refresh();
    }
}
