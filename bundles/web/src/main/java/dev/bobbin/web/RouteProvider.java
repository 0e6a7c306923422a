package dev.bobbin.web;

import java.io.IOException;

/**
 * The service that provides one group of routes. The first route that matches a request answers it, and groups have no order, so
 * the routes of two groups must not overlap.
 *
 * @param <C> what the routes work on, such as a node or one term of an active ResourceManager
 */
public interface RouteProvider<C> {
    /** A server gets these routes whenever it starts to serve a context of this type. */
    Class<C> contextType();

    void addRoutes(C context, RouteTable table) throws IOException;
}
