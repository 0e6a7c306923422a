package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.RpcProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.exceptions.InvalidLabelResourceRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A master's connection to the ResourceManager. It repeats a call that fails, and finds out why one keeps failing. */
final class MasterLink implements AutoCloseable {
    /** Long enough for a ResourceManager to restart, or for a standby to take over. */
    private static final Duration RETRY_PERIOD = Duration.ofSeconds(30);

    private static final Duration RETRY_INTERVAL = Duration.ofMillis(200);
    private static final Logger LOG = LoggerFactory.getLogger(MasterLink.class);

    private final List<InetSocketAddress> addresses;
    private final AttemptId attempt;
    private final YarnConfiguration hadoop;
    private final HadoopContext.Task<IOException> requireLive;
    private ManagerProxy<ApplicationMasterProtocolPB> proxy;

    /** {@code requireLive} throws {@link EndedException} if the application is over. */
    MasterLink(
            List<InetSocketAddress> addresses,
            AttemptId attempt,
            TokenProto token,
            YarnConfiguration hadoop,
            HadoopContext.Task<IOException> requireLive) {
        this.addresses = addresses;
        this.attempt = attempt;
        this.hadoop = hadoop;
        this.requireLive = requireLive;
        proxy = connect(token);
    }

    private ManagerProxy<ApplicationMasterProtocolPB> connect(TokenProto token) {
        return new ManagerProxy<>(
                addresses,
                address -> RpcProxy.withToken(
                        ApplicationMasterProtocolPB.class, address, attempt, token, hadoop, RpcYarnClients.TIMEOUT));
    }

    /** The ResourceManager hands out a new token when its key rolls. */
    void renew(TokenProto token) {
        proxy.close();
        proxy = connect(token);
    }

    /** Makes a call that must not be repeated. */
    <T> T once(RpcProxy.Call<ApplicationMasterProtocolPB, T> call) throws IOException {
        try {
            return proxy.call(call);
        } catch (IOException e) {
            throwIfEnded();
            throw proxy.explain(e);
        }
    }

    /**
     * Makes a call that is safe to repeat. A refusal is repeated too, unless it is about the ask: a ResourceManager that is
     * killing an application turns its master away before its reports say why.
     *
     * @return empty if the ResourceManager has restarted, and the master must register again
     */
    <T> Optional<T> retrying(RpcProxy.Call<ApplicationMasterProtocolPB, T> call)
            throws IOException, InterruptedException {
        long deadline = System.nanoTime() + RETRY_PERIOD.toNanos();
        boolean hasWarned = false;
        while (true) {
            try {
                return Optional.of(proxy.call(call));
            } catch (IOException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (Refusals.is(e, ApplicationMasterNotRegisteredException.class)) {
                    return Optional.empty();
                }
                throwIfEnded();
                if (isAboutTheAsk(e) || System.nanoTime() - deadline > 0) {
                    throw proxy.explain(e);
                }
                if (!hasWarned && !(e instanceof RemoteException)) {
                    LOG.warn("{} Trying for {} s.", proxy.explain(e).getMessage(), RETRY_PERIOD.toSeconds());
                    hasWarned = true;
                }
                Thread.sleep(RETRY_INTERVAL.toMillis());
            }
        }
    }

    private static boolean isAboutTheAsk(IOException failure) {
        return Refusals.is(failure, InvalidResourceRequestException.class)
                || Refusals.is(failure, InvalidLabelResourceRequestException.class);
    }

    private void throwIfEnded() throws EndedException {
        try {
            requireLive.run();
        } catch (EndedException e) {
            throw e;
        } catch (IOException e) {
            LOG.debug("No report on {}: {}", attempt.application(), e.getMessage());
        }
    }

    @Override
    public void close() {
        proxy.close();
    }
}
