package dev.bobbin.web.rm;

import dev.bobbin.client.NodeClient;
import dev.bobbin.client.RestException;
import dev.bobbin.client.Transport;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.token.NodePasses;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/** Calls nodes for the console, with a pass for each. Nodes that do not answer can hold only a few of the server's threads. Thread-safe. */
public final class NodeQueries {
    private final Transport transport;
    private final NodePasses passes;
    private final CallerLimit limit = new CallerLimit(16, "calls to nodes");

    public interface Query<T> {
        T ask(NodeClient node) throws IOException;
    }

    public NodeQueries(Transport transport, NodePasses passes) {
        this.transport = transport;
        this.passes = passes;
    }

    /** Throws {@link HttpError} if there is no answer. */
    public <T> T ask(String caller, NodeSpec node, Query<T> query) {
        return limit.call(caller, () -> answer(node, query));
    }

    private <T> T answer(NodeSpec node, Query<T> query) {
        try {
            return query.ask(new NodeClient(transport, node.httpAddress()).with(passes.issue(node.httpAddress())));
        } catch (IOException e) {
            boolean isMissing = e instanceof RestException refusal && refusal.status() == HttpStatus.NOT_FOUND_404;
            throw new HttpError(
                    isMissing ? HttpStatus.NOT_FOUND_404 : HttpStatus.BAD_GATEWAY_502, String.valueOf(e.getMessage()));
        }
    }
}
