package dev.bobbin.web;

import dev.bobbin.web.http.Route;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The routes that a server has for one context, and what they hold open. */
public final class RouteTable implements AutoCloseable {
    private final List<Route> routes = new ArrayList<>();
    private final Deque<Runnable> cleanups = new ArrayDeque<>();

    public void add(Route... more) {
        add(List.of(more));
    }

    public void add(List<Route> more) {
        routes.addAll(more);
    }

    /** Runs when these routes are no longer served, before any that was added earlier. */
    public void onClose(Runnable cleanup) {
        cleanups.push(cleanup);
    }

    /** Complete by the time that a request is answered. */
    public List<Route> routes() {
        return List.copyOf(routes);
    }

    @Override
    public void close() {
        while (!cleanups.isEmpty()) {
            cleanups.pop().run();
        }
    }
}
