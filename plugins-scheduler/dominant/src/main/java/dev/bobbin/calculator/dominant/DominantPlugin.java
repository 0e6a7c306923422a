package dev.bobbin.calculator.dominant;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Offers a calculator that enforces every resource type, and measures a holding by the type of which it takes the most. */
@Component
public final class DominantPlugin implements CalculatorPlugin {
    @Override
    public String name() {
        return "dominant";
    }

    @Override
    public Set<String> aliases() {
        return Set.of("org.apache.hadoop.yarn.util.resource.DominantResourceCalculator");
    }

    @Override
    public Calculator create(PluginContext context) {
        return new Calculator() {
            @Override
            public boolean enforces(ResourceType type) {
                return true;
            }

            @Override
            public double share(Resources part, Resources whole) {
                return part.dominantShareOf(whole);
            }
        };
    }
}
