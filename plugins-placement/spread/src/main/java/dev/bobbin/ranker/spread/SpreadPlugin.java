package dev.bobbin.ranker.spread;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import org.osgi.service.component.annotations.Component;

/** Offers a ranker that prefers the emptiest node: the one whose most used resource is least used. */
@Component
public final class SpreadPlugin implements RankerPlugin {
    @Override
    public String name() {
        return "spread";
    }

    @Override
    public Ranker create(PluginContext context) {
        return Ranker.byNode(node -> node.used().dominantShareOf(node.capacity()));
    }
}
