package dev.bobbin.hadoop.security;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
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
        Settings settings = configuration.settings();
        String host = configuration
                .address(web == Endpoint.WEB ? Endpoint.CLIENT : Endpoint.NODE)
                .getHostString();
        return HadoopContext.call(() -> {
            YarnConfiguration hadoop = HadoopSettings.of(configuration);
            boolean usesKerberos = configuration.protection().usesKerberos();
            if (usesKerberos && !UserGroupInformation.isLoginKeytabBased()) {
                logInFromKeytab(configuration, web.daemon(), host);
            }
            boolean negotiates = usesKerberos
                    || settings.text("hadoop.http.authentication.type")
                            .filter(type -> !type.equalsIgnoreCase("simple"))
                            .isPresent();
            return new HadoopIdentities(
                    new Groups(hadoop),
                    UserGroupInformation.getLoginUser().getShortUserName(),
                    web == Endpoint.WEB ? ProxyUserRules.ofManager() : ProxyUserRules.ofNode(hadoop),
                    negotiates ? Optional.of(Spnego.of(configuration, web)) : Optional.empty());
        });
    }

    private static void logInFromKeytab(Configuration configuration, String daemon, String host) throws IOException {
        String principal = SecurityUtil.getServerPrincipal(
                configuration
                        .settings()
                        .text(daemon + ".principal")
                        .orElseThrow(() -> new ConfigurationException(
                                "Kerberos needs " + daemon + ".principal, such as yarn/_HOST@EXAMPLE.COM")),
                host);
        Path keytab = keytab(configuration, daemon + ".keytab")
                .orElseThrow(() -> new ConfigurationException("Kerberos needs " + daemon + ".keytab"));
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
