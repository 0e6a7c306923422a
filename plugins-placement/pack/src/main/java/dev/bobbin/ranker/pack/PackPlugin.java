package dev.bobbin.ranker.pack;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import org.osgi.service.component.annotations.Component;

/** Offers {@link Pack}. */
@Component
public final class PackPlugin implements RankerPlugin {
    @Override
    public String name() {
        return "pack";
    }

    @Override
    public Ranker create(PluginContext context) {
        return new Pack(Math.min(Pack.MOST_TYPES, context.resourceTypes().size()));
    }
}
