package dev.bobbin.hadoop.rm.calls;

import dev.bobbin.hadoop.flow.ReplyLimiter;
import dev.bobbin.hadoop.wire.ProtocolService;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.kernel.protocol.KernelException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.MethodDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.thirdparty.protobuf.RpcController;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.ContainerNotFoundException;
import org.apache.hadoop.yarn.exceptions.InvalidApplicationMasterRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidContainerReleaseException;
import org.apache.hadoop.yarn.exceptions.InvalidLabelResourceRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceBlacklistRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YARNFeatureNotEnabledException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * A protocol as a table of handlers, by the type of their request. A call that is not in the table is refused by name,
 * and the kernel's refusals become the exceptions that Hadoop's clients expect.
 */
public final class CallTable extends ProtocolService {
    private final Map<Class<?>, Handler<Message>> handlers = new HashMap<>();

    /** Answers one kind of request, on an RPC handler's thread. */
    @FunctionalInterface
    public interface Handler<R> {
        Message answer(R request) throws YarnException, IOException;
    }

    /** Carries out one kind of request, whose response has nothing in it. */
    @FunctionalInterface
    public interface Command<R> {
        void run(R request) throws YarnException, IOException;
    }

    /**
     * Starts an empty table.
     *
     * @param protocol the generated service, of which only the descriptors are used
     */
    public CallTable(BlockingService protocol) {
        super(protocol);
    }

    /** Adds a handler. All must be added before the server starts. */
    public <R extends Message> CallTable on(Class<R> type, Handler<R> handler) {
        handlers.put(type, request -> handler.answer(type.cast(request)));
        return this;
    }

    /** Like {@link #on}, for a call whose response is empty. */
    public <R extends Message> CallTable onCommand(Class<R> type, Command<R> command) {
        Message done = getDescriptorForType().getMethods().stream()
                .filter(method -> type.isInstance(getRequestPrototype(method)))
                .map(this::getResponsePrototype)
                .findFirst()
                .orElseThrow();
        return on(type, request -> {
            command.run(request);
            return done;
        });
    }

    /** Like {@link #on}, for a reply that grows with the cluster. Only a few of those are built at once. */
    public <R extends Message> CallTable onList(Class<R> type, Function<R, Message> handler) {
        return on(type, request -> ReplyLimiter.list(() -> handler.apply(request)));
    }

    @Override
    public Message callBlockingMethod(MethodDescriptor method, RpcController controller, Message request)
            throws ServiceException {
        Handler<Message> handler = handlers.get(request.getClass());
        if (handler == null) {
            throw RpcServer.refusal(
                    new YARNFeatureNotEnabledException("Bobbin does not support the call " + method.getName()));
        }
        try {
            return handler.answer(request);
        } catch (YarnException | IOException e) {
            throw RpcServer.refusal(e);
        } catch (KernelException e) {
            throw RpcServer.refusal(inHadoopsTerms(e));
        }
    }

    private static Exception inHadoopsTerms(KernelException refusal) {
        String message = refusal.getMessage();
        return switch (refusal.fault()) {
            case UNKNOWN_APPLICATION -> new ApplicationNotFoundException(message);
            case UNKNOWN_ATTEMPT -> new ApplicationAttemptNotFoundException(message);
            case UNKNOWN_CONTAINER -> new ContainerNotFoundException(message);
            case NOT_REGISTERED -> new ApplicationMasterNotRegisteredException(message);
            case ALREADY_REGISTERED -> new InvalidApplicationMasterRequestException(message);
            case INVALID_RESOURCE -> new InvalidResourceRequestException(message);
            case INVALID_LABEL -> new InvalidLabelResourceRequestException(message);
            case INVALID_BLACKLIST -> new InvalidResourceBlacklistRequestException(message);
            case INVALID_RELEASE -> new InvalidContainerReleaseException(message);
            case ACCESS_DENIED -> new YarnException(new AccessControlException(message));
            case INVALID_REQUEST -> new YarnException(message);
            // Clients take any YarnException as final, and after a RetriableException they fail over no more.
            case UNAVAILABLE -> new StandbyException(message);
        };
    }
}
