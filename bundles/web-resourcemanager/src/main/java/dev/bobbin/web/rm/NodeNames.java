package dev.bobbin.web.rm;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Labelling;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the names of nodes. A mistake is an {@link IllegalArgumentException}. */
public final class NodeNames {
    private static final Pattern WITH_PORT = Pattern.compile("(.+):(\\d{1,5})");

    private NodeNames() {}

    /** A bare host stands for all of its nodes. */
    public static NodeId of(String text) {
        Matcher parts = WITH_PORT.matcher(text);
        if (!parts.matches()) {
            return new NodeId(text, Labelling.ANY_PORT);
        }
        int port = Integer.parseInt(parts.group(2));
        if (port > 65_535) {
            throw new IllegalArgumentException(port + " is not a port.");
        }
        return new NodeId(parts.group(1), port);
    }

    public static NodeId withPort(String text) {
        if (!WITH_PORT.matcher(text).matches()) {
            throw new IllegalArgumentException("Invalid NodeId [" + text + "]. Expected host:port");
        }
        return of(text);
    }
}
