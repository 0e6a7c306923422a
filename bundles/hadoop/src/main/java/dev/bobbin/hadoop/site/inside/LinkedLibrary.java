package dev.bobbin.hadoop.site.inside;

import dev.bobbin.hadoop.site.bridge.FileAccess;
import dev.bobbin.hadoop.site.bridge.HadoopLibrary;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;

/** The way into the site's Hadoop, which is made by reflection. */
public final class LinkedLibrary implements HadoopLibrary {
    @Override
    public String schemeOf(String fileSystemClass) throws IOException {
        return CallScope.asNobody(() -> Class.forName(fileSystemClass)
                .asSubclass(FileSystem.class)
                .getConstructor()
                .newInstance()
                .getScheme());
    }

    @Override
    public void configure(Map<String, String> settings) throws IOException {
        CallScope.asNobody(() -> {
            Configuration hadoop = configuration(settings);
            SecurityUtil.setConfiguration(hadoop);
            UserGroupInformation.setConfiguration(hadoop);
            return true;
        });
    }

    @Override
    public void logIn(String principal, String keytab) throws IOException {
        CallScope.asNobody(() -> {
            UserGroupInformation.loginUserFromKeytab(principal, keytab);
            return true;
        });
    }

    @Override
    public FileAccess open(URI fileSystem, Map<String, String> settings, Actor actor) throws IOException {
        CallScope scope = new CallScope(CallScope.asNobody(() -> user(actor)));
        boolean ownsUser = !(actor instanceof Actor.Self);
        try {
            return scope.call(() ->
                    new LinkedFileSystem(FileSystem.newInstance(fileSystem, configuration(settings)), scope, ownsUser));
        } catch (IOException | RuntimeException e) {
            // It may have opened others on its way, such as that of a credential provider.
            if (ownsUser) {
                scope.run(() -> FileSystem.closeAllForUGI(scope.user()));
            }
            throw e;
        }
    }

    private static UserGroupInformation user(Actor actor) throws IOException {
        if (actor instanceof Actor.Bearer bearer) {
            byte[] file = new byte[bearer.credentials().remaining()];
            bearer.credentials().duplicate().get(file);
            Credentials credentials = new Credentials();
            credentials.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(file)));
            UserGroupInformation user = UserGroupInformation.createRemoteUser(bearer.user());
            user.addCredentials(credentials);
            return user;
        }
        UserGroupInformation self = UserGroupInformation.getLoginUser();
        return actor instanceof Actor.Proxied proxied
                ? UserGroupInformation.createProxyUser(proxied.user(), self)
                : self;
    }

    @Override
    public OptionalLong renewableUntil(String text) throws IOException {
        return CallScope.asNobody(() -> {
            Token<?> token = token(text);
            if (!token.isManaged()) {
                return OptionalLong.empty();
            }
            if (token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier identifier) {
                return identifier.getRenewer().getLength() == 0
                        ? OptionalLong.empty()
                        : OptionalLong.of(identifier.getMaxDate());
            }
            return OptionalLong.of(Long.MAX_VALUE);
        });
    }

    @Override
    public long renew(String token, Map<String, String> settings) throws IOException {
        return CallScope.ofLoginUser().call(() -> token(token).renew(configuration(settings)));
    }

    @Override
    public void cancel(String token, Map<String, String> settings) throws IOException {
        CallScope.ofLoginUser().run(() -> token(token).cancel(configuration(settings)));
    }

    private static Token<?> token(String text) throws IOException {
        Token<TokenIdentifier> token = new Token<>();
        token.decodeFromUrlString(text);
        return token;
    }

    private static Configuration configuration(Map<String, String> settings) {
        Configuration hadoop = new Configuration();
        settings.forEach(hadoop::set);
        return hadoop;
    }
}
