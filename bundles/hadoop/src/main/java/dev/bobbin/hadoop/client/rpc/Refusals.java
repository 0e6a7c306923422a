package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.config.Links;
import dev.bobbin.hadoop.wire.Causes;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.ipc.RemoteException;

/** Reads what became of a call, and words it for the user. */
final class Refusals {
    private Refusals() {}

    /** Whether the server answered with one particular exception. */
    static boolean is(IOException failure, Class<? extends Exception> type) {
        return failure instanceof RemoteException refusal
                && refusal.getClassName().equals(type.getName());
    }

    /** A server's own words if it refused, and otherwise why it did not answer. */
    static String describe(IOException failure, String daemon, InetSocketAddress address) {
        if (failure instanceof RemoteException) {
            return withoutStackTrace(String.valueOf(failure.getMessage()));
        }

        return "The " + daemon + " at " + Links.authority(address) + " does not answer (" + Causes.rootCause(failure)
                + ").";
    }

    static String withoutStackTrace(String message) {
        return message.split("\\R(?:\\s+at |Caused by: )", 2)[0]
                .replaceFirst("^[\\w.$]+Exception: ", "")
                .strip();
    }
}
