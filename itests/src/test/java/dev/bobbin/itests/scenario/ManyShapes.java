package dev.bobbin.itests.scenario;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.ranker.pack.PackPlugin;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.ranker.stranding.LeastStrandedPlugin;
import java.util.Map;

/** What the tests with thousands of sizes of container share. */
final class ManyShapes {
    /** Sizes are not rounded. */
    static final Map<String, String> SITE = Map.of(
            "yarn.resource-types", "yarn.io/gpu",
            "yarn.scheduler.minimum-allocation-mb", "1",
            "yarn.resource-types.memory-mb.increment-allocation", "1",
            "yarn.scheduler.maximum-allocation-mb", "65536",
            "yarn.scheduler.maximum-allocation-vcores", "32");

    /** A ranker that has only a cost, as a third party's may. */
    static final String UNBOUNDED = "unbounded";

    private static final class UnboundedPlugin implements RankerPlugin {
        @Override
        public String name() {
            return UNBOUNDED;
        }

        @Override
        public Ranker create(PluginContext context) {
            return (node, shape, demand) -> (node.used().memory() + shape.memory()) % 5;
        }
    }

    private ManyShapes() {}

    static RankerPlugin ranker(String name) {
        return (RankerPlugin) Scenario.named(
                name, new SpreadPlugin(), new PackPlugin(), new LeastStrandedPlugin(), new UnboundedPlugin());
    }
}
