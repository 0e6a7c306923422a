package dev.bobbin.web.rm;

import dev.bobbin.web.RouteProvider;

/** A group of routes that an active ResourceManager serves. */
public interface ManagerRoutes extends RouteProvider<ManagerContext> {
    @Override
    default Class<ManagerContext> contextType() {
        return ManagerContext.class;
    }
}
