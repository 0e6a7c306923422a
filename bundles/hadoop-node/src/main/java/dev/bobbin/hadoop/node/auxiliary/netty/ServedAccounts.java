package dev.bobbin.hadoop.node.auxiliary.netty;

import dev.bobbin.hadoop.node.auxiliary.ServiceClassLoader;
import io.netty.bootstrap.ChannelInitializerExtension;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hangs up on the accounts that a service's NodeManager does not serve. The service's protocol is unknown, so only the log says why. */
public final class ServedAccounts extends ChannelInitializerExtension {
    private static final Logger LOG = LoggerFactory.getLogger(ServedAccounts.class);

    @Override
    public void postInitializeServerChildChannel(Channel channel) {
        if (getClass().getClassLoader() instanceof ServiceClassLoader loader
                && channel.localAddress() instanceof InetSocketAddress local
                && channel.remoteAddress() instanceof InetSocketAddress peer) {
            Optional<String> refusal = loader.accounts().refusal(local, peer);
            if (refusal.isPresent()) {
                LOG.warn("Refused {} at the service {}: {}", peer, loader.getName(), refusal.get());
                channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                    @Override
                    @SuppressWarnings("FutureReturnValueIgnored") // On the channel's own thread it closes at once.
                    public void channelActive(ChannelHandlerContext context) {
                        context.close();
                    }
                });
            }
        }
    }
}
