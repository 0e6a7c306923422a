package dev.bobbin.web.node;

import dev.bobbin.web.RouteProvider;

/** A group of routes that a NodeManager serves. */
public interface NodeRoutes extends RouteProvider<NodeContext> {
    @Override
    default Class<NodeContext> contextType() {
        return NodeContext.class;
    }
}
