package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.hadoop.wire.RpcProxy;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.net.ConnectTimeoutException;

/** A client of whichever ResourceManager is active. Only that one listens for clients and masters. Thread-safe. */
final class ManagerProxy<P> implements AutoCloseable {
    private final List<InetSocketAddress> addresses;
    private final Opener<P> opener;
    private final Map<InetSocketAddress, RpcProxy<P>> open = new HashMap<>();
    private int current;

    @FunctionalInterface
    interface Opener<P> {
        RpcProxy<P> open(InetSocketAddress address) throws IOException;
    }

    ManagerProxy(List<InetSocketAddress> addresses, Opener<P> opener) {
        this.addresses = addresses;
        this.opener = opener;
    }

    /** Goes on to the next ResourceManager if the call cannot have arrived. After any other silence, the next call does. */
    <T> T call(RpcProxy.Call<P, T> call) throws IOException {
        for (int left = addresses.size(); ; left--) {
            InetSocketAddress address = address();
            try {
                return proxy(address).call(call);
            } catch (RemoteException e) {
                throw e;
            } catch (IOException e) {
                passOver(address);
                if (left == 1
                        || !(e instanceof ConnectException
                                || e instanceof ConnectTimeoutException
                                || e instanceof NoRouteToHostException
                                || e instanceof UnknownHostException)) {
                    throw e;
                }
            }
        }
    }

    private synchronized InetSocketAddress address() {
        return addresses.get(current);
    }

    private synchronized void passOver(InetSocketAddress silent) {
        current = (addresses.indexOf(silent) + 1) % addresses.size();
    }

    private synchronized RpcProxy<P> proxy(InetSocketAddress address) throws IOException {
        RpcProxy<P> proxy = open.get(address);
        if (proxy == null) {
            proxy = opener.open(address);
            open.put(address, proxy);
        }
        return proxy;
    }

    /** Words a failure of {@link #call} for the user. */
    IOException explain(IOException failure) {
        return new IOException(Refusals.describe(failure, "ResourceManager", address()), failure);
    }

    @Override
    public synchronized void close() {
        open.values().forEach(RpcProxy::close);
    }
}
