package dev.bobbin.hadoop.security;

import java.io.IOException;
import java.net.InetAddress;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.DefaultImpersonationProvider;
import org.apache.hadoop.security.authorize.ImpersonationProvider;
import org.apache.hadoop.security.authorize.ProxyUsers;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Says who may act as whom, by Hadoop's own check of {@code hadoop.proxyuser.*}. Call it in the HadoopContext. Thread-safe. */
public interface ProxyUserRules {
    void authorize(UserGroupInformation proxy, InetAddress address) throws IOException;

    /** Sets the ResourceManager's rules, for RPC and HTTP. There, {@code yarn.resourcemanager.proxyuser.*} comes first. */
    static void refresh(YarnConfiguration hadoop) {
        YarnConfiguration merged = new YarnConfiguration(hadoop);
        hadoop.getPropsWithPrefix(YarnConfiguration.RM_PROXY_USER_PREFIX)
                .forEach((rest, value) -> merged.set(ProxyUsers.CONF_HADOOP_PROXYUSER + "." + rest, value));
        ProxyUsers.refreshSuperUserGroupsConfiguration(merged);
    }

    /** Follows {@link #refresh}. */
    static ProxyUserRules ofManager() {
        return ProxyUsers::authorize;
    }

    static ProxyUserRules ofNode(YarnConfiguration hadoop) {
        ImpersonationProvider own = new DefaultImpersonationProvider();
        own.setConf(hadoop);
        own.init(ProxyUsers.CONF_HADOOP_PROXYUSER);
        return own::authorize;
    }

    /** Returns the user's short name, or throws. */
    default String impersonate(String gateway, String user, InetAddress address) throws IOException {
        try {
            UserGroupInformation proxy =
                    UserGroupInformation.createProxyUser(user, UserGroupInformation.createRemoteUser(gateway));
            authorize(proxy, address);
            return proxy.getShortUserName();
        } catch (IllegalArgumentException malformed) {
            throw new IOException(malformed.getMessage(), malformed);
        }
    }
}
