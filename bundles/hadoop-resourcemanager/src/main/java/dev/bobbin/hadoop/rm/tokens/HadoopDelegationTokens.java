package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.site.SiteHadoop;
import dev.bobbin.hadoop.site.bridge.HadoopLibrary;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.FileSystemTokens;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.client.TimelineDelegationTokenIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the tokens of a submission, and finds for each a renewer in our Hadoop or else in the site's. */
public final class HadoopDelegationTokens implements DelegationTokens {
    private static final Logger LOG = LoggerFactory.getLogger(HadoopDelegationTokens.class);

    private final YarnConfiguration hadoop;

    public HadoopDelegationTokens(YarnConfiguration hadoop) {
        this.hadoop = new YarnConfiguration(hadoop);
        // A submitter waits for the first renewal, and the caller repeats later ones.
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        this.hadoop.setInt(CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, 60_000);
    }

    @Override
    public List<Renewable> of(Submission submission) throws IOException {
        return HadoopContext.call(() -> {
            Configuration given = RenewalSettings.of(submission, hadoop);
            List<Renewable> tokens = new ArrayList<>();
            for (Token<?> token : SubmissionContext.of(submission).credentials().getAllTokens()) {
                if (!HttpIssuers.issue(token)) {
                    renewable(token, given).ifPresent(tokens::add);
                } else if (new HttpIssuers(hadoop).include(token)) {
                    renewable(token, hadoop).ifPresent(tokens::add);
                } else {
                    LOG.warn(
                            "The {} for {} of {} will not be renewed, unless its server is added to {}",
                            token.getKind(),
                            token.getService(),
                            submission.id(),
                            HttpIssuers.MORE);
                }
            }
            return tokens;
        });
    }

    private Optional<Renewable> renewable(Token<?> token, Configuration settings) throws IOException {
        return !isOfWebHdfs(token) && token.isManaged() ? ours(token, settings) : sites(token, settings);
    }

    /** Our Hadoop knows these kinds, but their file systems are the site's. */
    private static boolean isOfWebHdfs(Token<?> token) {
        return HttpIssuers.KINDS_OF_WEB_HDFS.contains(token.getKind().toString());
    }

    /** Empty if it names no renewer. */
    private static Optional<Renewable> ours(Token<?> token, Configuration settings) throws IOException {
        long until = Long.MAX_VALUE;
        if (token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier identifier) {
            if (identifier.getRenewer().getLength() == 0) {
                return Optional.empty();
            }
            until = identifier.getMaxDate();
        }
        IssuerClient issuer = token.getKind().equals(TimelineDelegationTokenIdentifier.KIND_NAME)
                ? new IssuerClient.Timeline()
                : new IssuerClient.Own();
        return Optional.of(new ManagedToken(token, until, issuer, settings));
    }

    /** Most that come here are never renewed, such as Hive's and HBase's, so a fault in the site's Hadoop refuses none. */
    private Optional<Renewable> sites(Token<?> token, Configuration settings) {
        Optional<SiteHadoop> site = SiteHadoop.of(hadoop);
        if (site.isEmpty()) {
            if (isOfWebHdfs(token)) {
                LOG.warn(
                        "A token of the kind {} is renewed only by the site's Hadoop. {}",
                        token.getKind(),
                        SiteHadoop.REMEDY);
            }
            return Optional.empty();
        }
        try {
            HadoopLibrary library = site.get().library(hadoop);
            OptionalLong until = library.renewableUntil(token.encodeToUrlString());
            return until.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new ManagedToken(token, until.getAsLong(), new IssuerClient.Site(library), settings));
        } catch (IOException | RuntimeException e) {
            LOG.warn("A token of the kind {} will not be renewed: {}", token.getKind(), Causes.summary(e));
            return Optional.empty();
        }
    }

    @Override
    public boolean mayBeCancelled(Submission submission) {
        return SubmissionContext.of(submission).context().getCancelTokensWhenComplete();
    }

    @Override
    public Issued obtain(String user) throws IOException {
        return ManagedToken.asDaemon(() -> {
            UserGroupInformation daemon = UserGroupInformation.getLoginUser();
            UserGroupInformation proxied = UserGroupInformation.createProxyUser(user, daemon);
            try {
                Credentials credentials = proxied.doAs((PrivilegedExceptionAction<Credentials>)
                        () -> FileSystemTokens.obtain(hadoop, daemon.getUserName(), List.of()));
                List<Renewable> tokens = new ArrayList<>();
                for (Token<?> token : credentials.getAllTokens()) {
                    renewable(token, hadoop).ifPresent(tokens::add);
                }
                return new Issued(tokens, new Payload(Tokens.file(credentials).toByteArray()));
            } finally {
                FileSystem.closeAllForUGI(proxied);
            }
        });
    }
}
