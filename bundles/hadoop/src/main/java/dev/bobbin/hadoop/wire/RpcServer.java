package dev.bobbin.hadoop.wire;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.hadoop.flow.BoundedServers;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.Objects;
import java.util.stream.Stream;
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
        RPC.Builder builder = new RPC.Builder(own)
                .setProtocol(service.protocol())
                .setInstance(service.implementation())
                .setNumHandlers(service.handlers())
                .setSecretManager(secrets);
        try {
            RpcServer bound = new RpcServer(BoundedServers.build(builder, own, address, accounts));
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
        HadoopContext.run(() -> BoundedServers.stop(server));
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

    /** Reads the settings of a server whose handlers a property counts, and those of its keys. */
    public static void check(StartCheck check, String handlersKey) {
        check.read(() -> handlers(check.configuration(), handlersKey, 1));
        check.read(() -> KeyScheme.from(check.settings()));
        // Hadoop reads these itself, and its error would not name them.
        Stream.of(
                        CommonConfigurationKeys.IPC_MAXIMUM_DATA_LENGTH,
                        CommonConfigurationKeys.IPC_SERVER_MAX_CONNECTIONS_KEY,
                        CommonConfigurationKeys.IPC_SERVER_LISTEN_QUEUE_SIZE_KEY,
                        CommonConfigurationKeys.IPC_SERVER_HANDLER_QUEUE_SIZE_KEY,
                        CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY,
                        CommonConfigurationKeys.IPC_CLIENT_CONNECT_TIMEOUT_KEY,
                        CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY,
                        YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS,
                        YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS)
                .forEach(key -> check.read(() -> check.settings().integer(key, 0)));
    }
}
