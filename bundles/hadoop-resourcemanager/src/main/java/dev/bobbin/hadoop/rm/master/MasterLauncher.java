package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringStringMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersRequestProto;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops masters' containers, on a bounded pool. It keeps nothing about an attempt between two calls. */
public final class MasterLauncher implements ClusterListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MasterLauncher.class);
    private static final long FIRST_PAUSE_MILLIS = 200;
    private static final long LONGEST_PAUSE_MILLIS = 2000;
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(20);

    private final ClusterLoop kernel;
    private final ApplicationStore archive;
    private final MasterSessions attempts;
    private final NodeTokenIssuer nodeTokens;
    private final MasterSecrets secrets;
    private final YarnConfiguration hadoop;
    private final long retries;
    private final ScheduledThreadPoolExecutor pool;

    public MasterLauncher(
            ClusterLoop kernel,
            ApplicationStore archive,
            MasterSessions attempts,
            NodeTokenIssuer nodeTokens,
            MasterSecrets secrets,
            Settings settings,
            YarnConfiguration hadoop) {
        this.kernel = kernel;
        this.archive = archive;
        this.attempts = attempts;
        this.nodeTokens = nodeTokens;
        this.secrets = secrets;
        this.hadoop = new YarnConfiguration(hadoop);
        // A connection belongs to one attempt and serves one call, so each would otherwise hold its threads in vain.
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECTION_MAXIDLETIME_KEY, 0);
        retries = settings.integer(YarnConfiguration.RM_NODEMANAGER_CONNECT_RETRIES, 10, 0, Integer.MAX_VALUE);
        int threads = (int) settings.integer(YarnConfiguration.RM_AMLAUNCHER_THREAD_COUNT, 50, 1, 10_000);
        // The kernel may still call once we are closed, and must not be thrown at.
        pool = new ScheduledThreadPoolExecutor(
                threads, HadoopContext.threads("master-launcher"), new ThreadPoolExecutor.DiscardPolicy());
        pool.setKeepAliveTime(1, TimeUnit.MINUTES);
        pool.allowCoreThreadTimeOut(true);
    }

    @Override
    public void masterGranted(Grant master, Submission submission) {
        insist(() -> launch(master, submission, 0), 0);
    }

    @Override
    public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
        master.ifPresent(grant -> insist(() -> stop(grant), 0));
    }

    /** Runs a step after a pause, and again for as long as the kernel or its store is unavailable and this is not closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // A step reports its own outcome.
    private void insist(Runnable step, long pauseMillis) {
        pool.schedule(
                () -> {
                    try {
                        step.run();
                    } catch (KernelException e) {
                        LOG.debug("A master's launch or stop was held up: {}", e.getMessage());
                        if (e.fault() == KernelException.Fault.UNAVAILABLE) {
                            insist(step, longer(pauseMillis));
                        }
                    }
                },
                pauseMillis,
                TimeUnit.MILLISECONDS);
    }

    private static long longer(long pauseMillis) {
        return Math.min(pauseMillis + FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
    }

    private void launch(Grant master, Submission submission, int failures) {
        AttemptId attempt = master.id().attempt();
        if (!attempts.isLive(attempt)) {
            return;
        }
        try {
            // The next ResourceManager must know which container is the master.
            archive.syncAfterEvent();
            StartContainersRequestProto request = request(master, submission);
            StartContainersResponseProto response =
                    call(master, submission.user(), node -> node.startContainers(null, request));
            if (response.getFailedRequestsCount() > 0) {
                fail(master, response.getFailedRequests(0).getException().getMessage());
            } else if (attempts.isLive(attempt)) {
                LOG.info("Launched the master {} on {}", master.id(), master.node());
                insist(() -> kernel.run(k -> k.masters().launched(attempt)), 0);
            } else {
                // The stop may have reached the node before the start did.
                insist(() -> stop(master), 0);
            }
        } catch (IOException e) {
            // Even a rejected token may pass: a node that has just registered may not have read its keys yet.
            if (failures < retries) {
                insist(() -> launch(master, submission, failures + 1), longer(FIRST_PAUSE_MILLIS * failures));
            } else {
                fail(master, Causes.summary(e));
            }
        } catch (KernelException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            LOG.error("Could not launch {}", master.id(), e);
            fail(master, e.toString());
        }
    }

    private void fail(Grant master, String cause) {
        String diagnostics =
                "Could not start the master's container " + master.id() + " on " + master.node() + ": " + cause.strip();
        LOG.warn("{}", diagnostics);
        insist(() -> kernel.run(k -> k.masters().launchFailed(master.id().attempt(), diagnostics)), 0);
    }

    private StartContainersRequestProto request(Grant master, Submission submission) throws IOException {
        SubmissionContext plan = SubmissionContext.of(submission);
        Credentials credentials = plan.credentials();
        Token<?> token = RpcProxy.token(secrets.issue(master.id().attempt()));
        credentials.addToken(token.getService(), token);
        ByteArrayOutputStream tokens = new ByteArrayOutputStream();
        credentials.writeTokenStorageToStream(new DataOutputStream(tokens));

        long submittedAt = kernel.call(k -> k.reports().application(submission.id()))
                .map(ApplicationReport::submittedAt)
                .orElse(0L);
        Map<String, String> environment = new LinkedHashMap<>();
        plan.master().getEnvironmentList().forEach(entry -> environment.put(entry.getKey(), entry.getValue()));
        environment.put(ApplicationConstants.APPLICATION_WEB_PROXY_BASE_ENV, "/proxy/" + submission.id());
        environment.put(ApplicationConstants.APP_SUBMIT_TIME_ENV, Long.toString(submittedAt));

        ContainerLaunchContextProto.Builder context = plan.master().toBuilder()
                .setTokens(ByteString.copyFrom(tokens.toByteArray()))
                .clearEnvironment();
        environment.forEach((name, value) -> context.addEnvironment(
                StringStringMapProto.newBuilder().setKey(name).setValue(value)));
        return StartContainersRequestProto.newBuilder()
                .addStartContainerRequest(StartContainerRequestProto.newBuilder()
                        .setContainerLaunchContext(context)
                        .setContainerToken(nodeTokens
                                .container(master, submission.user(), plan.logs())
                                .getContainerToken()))
                .build();
    }

    /** The node is tried once: this only saves waiting for the node's next heartbeat. */
    private void stop(Grant master) {
        StopContainersRequestProto request = StopContainersRequestProto.newBuilder()
                .addContainerId(Ids.proto(master.id()))
                .build();
        try {
            String user = kernel.call(k -> k.reports().application(master.id().application()))
                    .map(ApplicationReport::user)
                    .orElse("");
            call(master, user, node -> node.stopContainers(null, request));
        } catch (IOException e) {
            LOG.debug("Could not stop {} at once: {}", master.id(), e.toString());
        }
    }

    private <T> T call(Grant master, String user, RpcProxy.Call<ContainerManagementProtocolPB, T> call)
            throws IOException {
        AttemptId attempt = master.id().attempt();
        NodeId node = master.node();
        try (RpcProxy<ContainerManagementProtocolPB> proxy = RpcProxy.withToken(
                ContainerManagementProtocolPB.class,
                InetSocketAddress.createUnresolved(node.host(), node.port()),
                attempt,
                nodeTokens.forNode(attempt, node, user),
                hadoop,
                CALL_TIMEOUT)) {
            return proxy.call(call);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
