package dev.bobbin.hadoop.flow;

import dev.bobbin.hadoop.flow.HeapBudget.Load;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RpcWritable;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.Server.Connection;
import org.jspecify.annotations.Nullable;

/** The private members of Hadoop's server for which it has no setting or method. Loading this class fails, with the name, if one has changed. */
final class ServerInternals {
    /** A guess at the objects around a call's request and reply. */
    private static final int CALL_BYTES = 1024;

    private static final String CALL = "Server$RpcCall";
    private static final String CALLER = "Server$Connection";

    private static final Field LARGEST_REQUEST = field("Server", "maxDataLength", int.class);
    private static final Field SOCKET = field(CALLER, "socket", Socket.class);
    private static final Field OPEN_CALLS = field(CALLER, "rpcCount", AtomicInteger.class);
    private static final Field PACKET = field(CALLER, "data", ByteBuffer.class);
    private static final Field UNWRAPPED = field(CALLER, "unwrappedData", ByteBuffer.class);
    private static final Field SHOULD_CLOSE = field(CALLER, "shouldClose", boolean.class);
    private static final Field UNSENT = field(CALLER, "responseQueue", List.class);
    private static final Field CONNECTION = field(CALL, "connection", Connection.class);
    private static final Field REPLY = field(CALL, "rpcResponse", ByteBuffer.class);
    private static final Field REPLY_MESSAGE = field(CALL, "rv", Writable.class);
    private static final Field REQUEST = field(CALL, "rpcRequest", Writable.class);
    private static final Field REQUEST_BYTES = field("RpcWritable$Buffer", "bb", ByteBuffer.class);
    private static final Method CLOSE = method(Server.class, "closeConnection", Connection.class);
    private static final Method REPLY_FATALLY = method(Connection.class, "doSaslReply", Exception.class);

    private ServerInternals() {}

    static int largestRequest(Connection connection) {
        return reflect(() -> LARGEST_REQUEST.getInt(connection.getServer()));
    }

    /** How many bytes wait in the socket; none if it is closed. */
    static int arrived(Connection connection) {
        try {
            return socket(connection).getInputStream().available();
        } catch (IOException closed) {
            return 0;
        }
    }

    /** The heap that is set aside for a request that has not wholly arrived. */
    static Load setAside(Connection connection) {
        return reflect(() -> load(PACKET.get(connection)).plus(load(UNWRAPPED.get(connection))));
    }

    /** Whether an encrypted packet has ended in the middle of a request. Hadoop's clients send none such. */
    static boolean spansPackets(Connection connection) {
        return reflect(() -> UNWRAPPED.get(connection) != null);
    }

    /** The heap that replies take while they wait for the socket. It drops the messages that they were made from. */
    static Load unsent(Connection connection) {
        return reflect(() -> {
            List<?> calls = (List<?>) UNSENT.get(connection);
            Load all = Load.NONE;
            synchronized (calls) {
                for (Object call : calls) {
                    REPLY_MESSAGE.set(call, null);
                    all = all.plus(load(REPLY.get(call))).plus(new Load(CALL_BYTES + size((Server.Call) call), 0));
                }
            }
            return all.bytes() > 0 && socket(connection).isClosed() ? Load.NONE : all;
        });
    }

    private static Socket socket(Connection connection) {
        return reflect(() -> (Socket) SOCKET.get(connection));
    }

    static Connection connection(Server.Call call) {
        return reflect(() -> (Connection) CONNECTION.get(call));
    }

    static long size(Server.Call call) {
        return reflect(() -> REQUEST.get(call) instanceof RpcWritable.Buffer request
                        ? load(REQUEST_BYTES.get(request))
                        : Load.NONE)
                .bytes();
    }

    @SuppressWarnings("ByteBufferBackingArray") // A slice keeps the whole array alive.
    private static Load load(@Nullable Object buffer) {
        return buffer instanceof ByteBuffer bytes ? new Load(bytes.array().length, bytes.remaining()) : Load.NONE;
    }

    static void disconnect(Connection connection) {
        reflect(() -> CLOSE.invoke(connection.getServer(), connection));
    }

    /** Fails the caller's open calls with {@code reason}, and leaves it to hang up. */
    static void fail(Connection connection, Exception reason) {
        reflect(() -> {
            // Each reply counts a call off, and a connection is closed as idle only at exactly none.
            ((AtomicInteger) OPEN_CALLS.get(connection)).incrementAndGet();
            REPLY_FATALLY.invoke(connection, reason);
            SHOULD_CLOSE.setBoolean(connection, false);
            return connection;
        });
    }

    static Field field(String owner, String name, Class<?> type) {
        try {
            Field field =
                    Class.forName(Server.class.getPackageName() + "." + owner).getDeclaredField(name);
            if (!type.isAssignableFrom(field.getType())) {
                throw new NoSuchFieldException(field.toString());
            }
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Hadoop no longer has the " + type.getSimpleName() + " " + owner + "." + name, e);
        }
    }

    static Method method(Class<?> owner, String name, Class<?> parameter) {
        try {
            Method method = owner.getDeclaredMethod(name, parameter);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("Hadoop no longer has " + e.getMessage(), e);
        }
    }

    @FunctionalInterface
    private interface Reflection<T> {
        T get() throws ReflectiveOperationException;
    }

    /** Throws no error, since one that reaches Hadoop's reader ends the process. */
    private static <T> T reflect(Reflection<T> reflection) {
        try {
            return reflection.get();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
