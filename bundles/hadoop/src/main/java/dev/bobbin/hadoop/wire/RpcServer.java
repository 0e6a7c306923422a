package dev.bobbin.hadoop.wire;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.hadoop.flow.Acceptor;
import dev.bobbin.hadoop.flow.ByteBoundedCallQueue;
import dev.bobbin.hadoop.flow.ReplyLimiter;
import dev.bobbin.hadoop.flow.RequestLimiter;
import dev.bobbin.hadoop.flow.ServerPatch;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.Objects;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** A Hadoop IPC server. It holds its port from its creation, and answers calls once started. */
public final class RpcServer implements AutoCloseable {
    private static final long MIB = 1 << 20;

    /** Hadoop would take requests of 128 MiB and queue a hundred for each handler, whatever the heap. */
    private static final long LARGEST_REQUEST =
            Math.max(4 * MIB, Math.min(64 * MIB, Runtime.getRuntime().maxMemory() / 128));

    /** An idle connection takes a few KiB, and a daemon has up to four servers. */
    private static final long MOST_CONNECTIONS =
            Math.max(8192, Runtime.getRuntime().maxMemory() / (64 << 10));

    private final RPC.Server server;

    private RpcServer(RPC.Server server) {
        this.server = server;
    }

    /**
     * What a server serves.
     *
     * @param protocol Hadoop's interface, such as {@code ResourceTrackerPB}
     * @param implementation from the protocol's {@code newReflectiveBlockingService}
     * @param handlers how many calls may run at once
     */
    public record Service(Class<?> protocol, BlockingService implementation, int handlers) {}

    /**
     * Binds a server that takes callers at their word or, under Kerberos, by their tickets.
     *
     * @param hadoop from {@link HadoopSettings#of}
     * @throws IOException with a message for the operator
     */
    public static RpcServer forUsers(
            Configuration configuration, YarnConfiguration hadoop, Endpoint endpoint, Service service)
            throws IOException {
        return forUsers(configuration, hadoop, endpoint, service, null);
    }

    /** The same, where a token that {@code secrets} accepts does in the place of a ticket. */
    public static RpcServer forUsers(
            Configuration configuration,
            YarnConfiguration hadoop,
            Endpoint endpoint,
            Service service,
            @Nullable SecretManager<?> secrets)
            throws IOException {
        AccountFilter accounts = AccountFilter.of(configuration, endpoint);
        return HadoopContext.call(() -> bind(
                configuration.bindAddress(endpoint),
                accounts,
                new YarnConfiguration(hadoop),
                endpoint,
                service,
                secrets));
    }

    /** Like {@link #forUsers}, for a server that admits only holders of a token that {@code secrets} accepts. */
    public static RpcServer tokenOnly(
            InetSocketAddress address,
            AccountFilter accounts,
            YarnConfiguration hadoop,
            Endpoint endpoint,
            Service service,
            SecretManager<?> secrets)
            throws IOException {
        return HadoopContext.call(() -> {
            YarnConfiguration own = new YarnConfiguration(hadoop);
            own.set(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION, "TOKEN");
            return bind(address, accounts, own, endpoint, service, secrets);
        });
    }

    private static RpcServer bind(
            InetSocketAddress address,
            AccountFilter accounts,
            YarnConfiguration own,
            Endpoint endpoint,
            Service service,
            @Nullable SecretManager<?> secrets)
            throws IOException {
        String failure = "Cannot listen on " + Links.authority(address) + " (" + endpoint.key() + "): ";
        if (new InetSocketAddress(address.getHostString(), address.getPort()).isUnresolved()) {
            throw new IOException(failure + "the host is unknown. Name one of this machine's addresses.");
        }
        RPC.setProtocolEngine(own, service.protocol(), ProtobufRpcEngine2.class);
        defaultTo(own, CommonConfigurationKeys.IPC_MAXIMUM_DATA_LENGTH, LARGEST_REQUEST);
        defaultTo(own, CommonConfigurationKeys.IPC_SERVER_HANDLER_QUEUE_SIZE_KEY, 1);
        defaultTo(own, CommonConfigurationKeysPublic.IPC_SERVER_MAX_CONNECTIONS_KEY, MOST_CONNECTIONS);
        defaultTo(own, "ipc.callqueue.impl", ByteBoundedCallQueue.class.getName());
        ServerPatch.apply();
        try {
            RpcServer bound = new RpcServer(new RPC.Builder(own)
                    .setProtocol(service.protocol())
                    .setInstance(service.implementation())
                    .setBindAddress(address.getHostString())
                    .setPort(address.getPort())
                    .setNumHandlers(service.handlers())
                    .setSecretManager(secrets)
                    .build());
            Acceptor.filter(bound.server, accounts);
            bound.applyPolicy(own);
            return bound;
        } catch (BindException e) {
            // Hadoop wraps the system's reason in a paragraph of its own.
            boolean inUse = String.valueOf(e.getMessage()).contains("already in use");
            throw new IOException(
                    failure
                            + (inUse
                                    ? "the port is in use. Stop what holds it, or choose another."
                                    : "the address is not this machine's, or the port is privileged. Choose another."),
                    e);
        } catch (SocketException e) {
            throw new IOException(failure + Causes.rootCause(e), e);
        }
    }

    private static void defaultTo(YarnConfiguration own, String key, Object value) {
        String[] sources = own.getPropertySources(key);
        if (sources == null || sources[0].equals("core-default.xml")) {
            own.set(key, value.toString());
        }
    }

    /** Takes the lists of {@code hadoop-policy.xml} from {@link HadoopSettings#of}. They count under {@code hadoop.security.authorization}. */
    public void applyPolicy(YarnConfiguration hadoop) {
        HadoopContext.run(() -> server.refreshServiceAclWithLoadedConfiguration(hadoop, new ServicePolicy()));
    }

    /** Serves a further protocol on the same port. */
    public void add(Class<?> protocol, BlockingService implementation) {
        HadoopContext.run(() -> server.addProtocol(RPC.RpcKind.RPC_PROTOCOL_BUFFER, protocol, implementation));
    }

    public void start() {
        HadoopContext.run(server::start);
    }

    /** The port in use, which matters when any free one was asked for. */
    public int port() {
        return server.getListenerAddress().getPort();
    }

    @Override
    public void close() {
        HadoopContext.run(server::stop);
        Acceptor.forget(server);
        RequestLimiter.forget(server);
        ReplyLimiter.forget(server);
    }

    /** Who made the call that this thread is serving. */
    public static UserGroupInformation caller() {
        return Objects.requireNonNull(RPC.Server.getRemoteUser(), "Not on an RPC handler's thread");
    }

    /** The token with which the caller was admitted to a token-only server. */
    public static <T extends TokenIdentifier> T callerToken(Class<T> kind) {
        for (TokenIdentifier identifier : caller().getTokenIdentifiers()) {
            if (kind.isInstance(identifier)) {
                return kind.cast(identifier);
            }
        }
        throw new IllegalStateException("The caller was admitted without a " + kind.getSimpleName());
    }

    /** What a service throws to give its caller an exception of the same class, without our stack trace in its message. */
    public static ServiceException refusal(Exception reason) {
        for (Throwable link = reason; link != null; link = link.getCause()) {
            link.setStackTrace(new StackTraceElement[0]);
        }
        return new ServiceException(reason);
    }

    /** How many calls may run at once, by one of Hadoop's settings. */
    public static int handlers(Configuration configuration, String key, int fallback) {
        return (int) configuration.settings().integer(key, fallback, 1, 10_000);
    }
}
