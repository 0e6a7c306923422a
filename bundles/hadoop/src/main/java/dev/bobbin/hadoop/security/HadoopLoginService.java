package dev.bobbin.hadoop.security;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.hadoop.site.SiteHadoop;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs daemons in, and maps users, as Hadoop's settings say. */
@Component
public final class HadoopLoginService implements LoginService {
    private static final Logger LOG = LoggerFactory.getLogger(HadoopLoginService.class);

    @Override
    public Identities logIn(Configuration configuration, Endpoint web) throws IOException {
        return HadoopContext.call(() -> {
            YarnConfiguration hadoop = HadoopSettings.of(configuration);
            boolean usesKerberos = configuration.protection().usesKerberos();
            if (usesKerberos && !UserGroupInformation.isLoginKeytabBased()) {
                logInFromKeytab(principal(configuration, web), ownKeytab(configuration, web));
            }
            return new HadoopIdentities(
                    groups(hadoop),
                    UserGroupInformation.getLoginUser().getShortUserName(),
                    web == Endpoint.WEB ? ProxyUserRules.ofManager() : ProxyUserRules.ofNode(hadoop),
                    spnego(configuration, web));
        });
    }

    @Override
    public void check(StartCheck check, Endpoint web) {
        Configuration configuration = check.configuration();
        check.read(() -> HadoopContext.run(() -> groups(HadoopSettings.of(configuration))));
        if (configuration.protection().usesKerberos()) {
            check.read(() -> ownKeytab(configuration, web));
            check.read(() ->
                    HadoopContext.run(() -> requireKey(principal(configuration, web), ownKeytab(configuration, web))));
        }
        check.read(() -> spnego(configuration, web));
    }

    private static Groups groups(YarnConfiguration hadoop) {
        try {
            return new Groups(hadoop);
        } catch (RuntimeException e) {
            throw new ConfigurationException(
                    "Cannot find users' groups as hadoop.security.group.mapping says: " + Causes.rootCause(e));
        }
    }

    private static Optional<Spnego> spnego(Configuration configuration, Endpoint web) {
        boolean negotiates = configuration.protection().usesKerberos()
                || configuration
                        .settings()
                        .text("hadoop.http.authentication.type")
                        .filter(type -> !type.equalsIgnoreCase("simple"))
                        .isPresent();
        return negotiates ? Optional.of(Spnego.of(configuration, web)) : Optional.empty();
    }

    private static String principal(Configuration configuration, Endpoint web) throws IOException {
        String key = web.daemon() + ".principal";
        return SecurityUtil.getServerPrincipal(
                configuration
                        .settings()
                        .text(key)
                        .orElseThrow(() -> new ConfigurationException(
                                "Kerberos needs " + key + ", such as yarn/_HOST@EXAMPLE.COM")),
                configuration
                        .address(web == Endpoint.WEB ? Endpoint.CLIENT : Endpoint.NODE)
                        .getHostString());
    }

    private static Path ownKeytab(Configuration configuration, Endpoint web) {
        String key = web.daemon() + ".keytab";
        return keytab(configuration, key).orElseThrow(() -> new ConfigurationException("Kerberos needs " + key));
    }

    private static void requireKey(String principal, Path keytab) throws IOException {
        try {
            if (KeyTab.getUnboundInstance(keytab.toFile()).getKeys(new KerberosPrincipal(principal)).length == 0) {
                throw new IOException(keytab + " has no key for " + principal);
            }
        } catch (IllegalArgumentException e) {
            throw new IOException(principal + " is no principal: " + e.getMessage(), e);
        }
    }

    private static void logInFromKeytab(String principal, Path keytab) throws IOException {
        try {
            UserGroupInformation.loginUserFromKeytab(principal, keytab.toString());
            SiteHadoop.logInAs(principal, keytab);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot log in as " + principal + " from " + keytab + ": " + Causes.rootCause(e)
                            + ". Check that the keytab has that principal, and that krb5.conf names a KDC that answers.",
                    e);
        }
    }

    static Optional<Path> keytab(Configuration configuration, String key) {
        return configuration.settings().parse(key, name -> {
            Path file = configuration.directory().resolve(name);
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new IllegalArgumentException(file + " is not a file that this user can read");
            }
            return file;
        });
    }

    private record HadoopIdentities(
            Groups groups, String daemonUser, ProxyUserRules proxyUsers, Optional<Spnego> spnego)
            implements Identities {
        @Override
        public User user(String name) {
            try {
                return new User(name, List.copyOf(HadoopContext.call(() -> groups.getGroupsSet(name))));
            } catch (IOException e) {
                LOG.debug("The user {} has no groups", name, e);
                return User.named(name);
            }
        }

        /** Also in the mapping by which Hadoop checks proxy users. */
        @Override
        public void forgetGroups() {
            HadoopContext.run(() -> {
                groups.refresh();
                Groups.getUserToGroupsMappingService().refresh();
            });
        }

        @Override
        public String impersonate(String gateway, String user, InetAddress address) throws IOException {
            return HadoopContext.call(() -> proxyUsers.impersonate(gateway, user, address));
        }

        @Override
        public boolean negotiates() {
            return spnego.isPresent();
        }

        @Override
        public Negotiated negotiate(String token) throws IOException {
            return spnego.isPresent()
                    ? HadoopContext.call(() -> spnego.get().accept(token))
                    : Identities.super.negotiate(token);
        }

        @Override
        public String offerTo(String host) throws IOException {
            return HadoopContext.call(() -> Spnego.offerTo(host));
        }
    }
}
