package dev.bobbin.device.kubernetes;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The calls to one plugin's socket. A failure is an {@link IOException} with the method and the plugin's own words. Thread-safe. */
final class PluginClient implements AutoCloseable {
    private final ManagedChannel channel;
    private final Duration timeout;
    private final AtomicBoolean isNew = new AtomicBoolean(true);
    private volatile PluginApi.Options options;

    /** A call that got no answer, as opposed to a refusal. */
    static final class NoAnswer extends IOException {
        private static final long serialVersionUID = 1;

        private NoAnswer(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /** {@code options} are those of its registration. */
    PluginClient(ManagedChannel channel, Duration timeout, PluginApi.Options options) {
        this.channel = channel;
        this.timeout = timeout;
        this.options = options;
    }

    /** Asks for its options, which also shows that it is alive. */
    void ping() throws IOException {
        channel.resetConnectBackoff();
        try {
            // It may register a moment before it listens.
            options = call(
                    PluginApi.OPTIONS,
                    isNew.getAndSet(false) ? limits().withWaitForReady() : limits(),
                    ProtoMessage.EMPTY,
                    PluginApi.Options::read);
        } catch (IOException e) {
            if (Status.fromThrowable(e).getCode() != Status.Code.UNIMPLEMENTED) {
                throw e;
            }
        }
    }

    /** Neither listener may block. {@code onEnd} hears the cause. */
    void watch(Consumer<List<PluginApi.Listed>> onList, Consumer<String> onEnd) {
        ClientCalls.asyncServerStreamingCall(
                channel.newCall(PluginApi.WATCH, CallOptions.DEFAULT), ProtoMessage.EMPTY, new StreamObserver<>() {
                    @Override
                    public void onNext(ProtoMessage response) {
                        onList.accept(PluginApi.Listed.readAll(response));
                    }

                    @Override
                    public void onError(Throwable failure) {
                        onEnd.accept(describe(PluginApi.WATCH, failure));
                    }

                    @Override
                    public void onCompleted() {
                        onEnd.accept("ListAndWatch has ended");
                    }
                });
    }

    /** Empty if it has no preferences. */
    List<String> preferred(List<String> available, int count) throws IOException {
        return options.hasPreferences()
                ? call(PluginApi.PREFER, limits(), PluginApi.preferenceRequest(available, count), PluginApi::preferred)
                : List.of();
    }

    PluginApi.Allocation allocate(List<String> ids) throws IOException {
        return call(PluginApi.ALLOCATE, limits(), PluginApi.allocateRequest(ids), PluginApi.Allocation::read);
    }

    void preStart(List<String> ids) throws IOException {
        if (options.needsPreStart()) {
            call(PluginApi.PRE_START, limits(), PluginApi.preStartRequest(ids), response -> response);
        }
    }

    private interface Reader<T> {
        T read(ProtoMessage response) throws IOException;
    }

    private CallOptions limits() {
        return CallOptions.DEFAULT.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    private <T> T call(
            MethodDescriptor<ProtoMessage, ProtoMessage> method,
            CallOptions limits,
            ProtoMessage request,
            Reader<T> reader)
            throws IOException {
        try {
            return reader.read(ClientCalls.blockingUnaryCall(channel, method, limits, request));
        } catch (StatusRuntimeException e) {
            throw switch (e.getStatus().getCode()) {
                case DEADLINE_EXCEEDED ->
                    new NoAnswer(method.getBareMethodName() + " got no answer within " + timeout.toMillis() + " ms", e);
                case UNAVAILABLE, CANCELLED -> new NoAnswer(describe(method, e), e);
                default -> new IOException(describe(method, e), e);
            };
        }
    }

    private static String describe(MethodDescriptor<?, ?> method, Throwable failure) {
        Status status = Status.fromThrowable(failure);
        return method.getBareMethodName() + " failed with " + status.getCode()
                + (status.getDescription() == null ? "" : ": " + status.getDescription());
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
