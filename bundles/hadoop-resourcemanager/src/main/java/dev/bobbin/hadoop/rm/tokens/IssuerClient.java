package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.hadoop.site.SiteHadoop;
import dev.bobbin.hadoop.site.bridge.HadoopLibrary;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URL;
import java.security.GeneralSecurityException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.authentication.client.AuthenticationException;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.apache.hadoop.security.token.delegation.web.DelegationTokenAuthenticatedURL;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The way to the server that has issued a kind of token. Call it as the daemon's user. */
sealed interface IssuerClient {
    /** Returns when the token expires now. */
    long renew(Token<?> token, Configuration hadoop) throws IOException, InterruptedException;

    void cancel(Token<?> token, Configuration hadoop) throws IOException, InterruptedException;

    /** Through a renewer of our Hadoop. */
    record Own() implements IssuerClient {
        @Override
        public long renew(Token<?> token, Configuration hadoop) throws IOException, InterruptedException {
            return token.renew(hadoop);
        }

        @Override
        public void cancel(Token<?> token, Configuration hadoop) throws IOException, InterruptedException {
            token.cancel(hadoop);
        }
    }

    /** Through a renewer of the site's Hadoop. */
    record Site(HadoopLibrary library) implements IssuerClient {
        @Override
        public long renew(Token<?> token, Configuration hadoop) throws IOException {
            return library.renew(token.encodeToUrlString(), SiteHadoop.settings(hadoop));
        }

        @Override
        public void cancel(Token<?> token, Configuration hadoop) throws IOException {
            library.cancel(token.encodeToUrlString(), SiteHadoop.settings(hadoop));
        }
    }

    /** By the two HTTP calls that Hadoop's renewer makes, without the web framework that it would load. */
    record Timeline() implements IssuerClient {
        private static final int TIMEOUT_MILLIS = 60_000;

        private interface Call {
            long make(DelegationTokenAuthenticatedURL client, URL server, DelegationTokenAuthenticatedURL.Token token)
                    throws IOException, AuthenticationException;
        }

        @Override
        public long renew(Token<?> token, Configuration hadoop) throws IOException {
            return call(token, hadoop, DelegationTokenAuthenticatedURL::renewDelegationToken);
        }

        @Override
        public void cancel(Token<?> token, Configuration hadoop) throws IOException {
            call(token, hadoop, (client, server, held) -> {
                client.cancelDelegationToken(server, held);
                return 0;
            });
        }

        @SuppressWarnings("unchecked") // Only its bytes are sent.
        private static long call(Token<?> token, Configuration hadoop, Call call) throws IOException {
            DelegationTokenAuthenticatedURL.Token held = new DelegationTokenAuthenticatedURL.Token();
            held.setDelegationToken((Token<AbstractDelegationTokenIdentifier>) token);
            URL server = server(token, hadoop);
            SSLFactory tls = new SSLFactory(SSLFactory.Mode.CLIENT, hadoop);
            try {
                if (YarnConfiguration.useHttps(hadoop)) {
                    tls.init();
                }
                return call.make(
                        new DelegationTokenAuthenticatedURL(connection -> tls.configure(bounded(connection))),
                        server,
                        held);
            } catch (AuthenticationException | GeneralSecurityException e) {
                throw new IOException(e.getMessage(), e);
            } finally {
                tls.destroy();
            }
        }

        private static URL server(Token<?> token, Configuration hadoop) throws IOException {
            String authority = hadoop.getTrimmed(
                    YarnConfiguration.useHttps(hadoop)
                            ? YarnConfiguration.TIMELINE_SERVICE_WEBAPP_HTTPS_ADDRESS
                            : YarnConfiguration.TIMELINE_SERVICE_WEBAPP_ADDRESS);
            if (token.getService().getLength() > 0) {
                InetSocketAddress address = SecurityUtil.getTokenServiceAddr(token);
                authority = address.getHostName() + ":" + address.getPort();
            }
            return new URL(
                    (YarnConfiguration.useHttps(hadoop) ? "https://" : "http://") + authority + "/ws/v1/timeline/");
        }

        private static HttpURLConnection bounded(HttpURLConnection connection) {
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            return connection;
        }
    }
}
