package dev.bobbin.config;

import dev.bobbin.api.cluster.ApplicationId;
import java.net.InetSocketAddress;

/**
 * The addresses that reports give for web pages.
 *
 * @param proxy the URL of the server that has {@code /proxy}
 * @param manager the URL of the ResourceManager
 */
public record Links(Protection protection, String proxy, String manager) {
    /** The proxy is the ResourceManager's, unless {@code yarn.web-proxy.address} names Hadoop's. */
    public static Links of(Configuration configuration) {
        Protection protection = configuration.protection();
        return new Links(
                protection,
                protection.url(configuration
                        .settings()
                        .text("yarn.web-proxy.address")
                        .orElse(authority(configuration.address(Endpoint.WEB)))),
                protection.url(authority(configuration.address(Endpoint.WEB))));
    }

    /** The {@code host:port} of a URL, a setting or a message, with an IPv6 address in brackets. */
    public static String authority(InetSocketAddress address) {
        return authority(address.getHostString(), address.getPort());
    }

    /** As {@link #authority(InetSocketAddress)}. */
    public static String authority(String host, int port) {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }

    /** An application's own page, or else what the cluster knows of it. */
    public String tracking(ApplicationId application) {
        return proxy + "/proxy/" + application + "/";
    }

    /** What the cluster knows of an application. */
    public String page(ApplicationId application) {
        return manager + "/cluster/app/" + application;
    }

    /** The web server of a node, from its {@code host:port}. */
    public String node(String httpAddress) {
        return protection.url(httpAddress);
    }
}
