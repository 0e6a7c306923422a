package dev.bobbin.hadoop.node.auxiliary.netty;

import dev.bobbin.daemon.net.ServerSockets;
import dev.bobbin.hadoop.node.auxiliary.ServiceClassLoader;
import io.netty.bootstrap.ChannelInitializerExtension;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/**
 * Makes a service that asks for every interface listen where its NodeManager does. MapReduce's shuffle service has no
 * setting for that, but Netty offers each new server to this extension before it binds.
 */
public final class BindAddress extends ChannelInitializerExtension {
    @Override
    public void postInitializeServerListenerChannel(ServerChannel channel) {
        if (getClass().getClassLoader() instanceof ServiceClassLoader loader) {
            channel.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
                @Override
                public void bind(ChannelHandlerContext context, SocketAddress asked, ChannelPromise promise)
                        throws Exception {
                    super.bind(context, narrow(asked, loader.bindAddress()), promise);
                }
            });
        }
    }

    private static SocketAddress narrow(SocketAddress asked, InetAddress address) throws IOException {
        return asked instanceof InetSocketAddress socket
                        && !socket.isUnresolved()
                        && socket.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(ServerSockets.forDefaultChannel(address), socket.getPort())
                : asked;
    }
}
