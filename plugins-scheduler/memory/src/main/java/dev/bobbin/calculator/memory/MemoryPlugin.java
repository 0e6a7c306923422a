package dev.bobbin.calculator.memory;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Offers a calculator that counts memory alone and, as Hadoop's default does, gives every container one vcore whatever it asked for. */
@Component
public final class MemoryPlugin implements CalculatorPlugin {
    @Override
    public String name() {
        return "memory";
    }

    @Override
    public Set<String> aliases() {
        return Set.of("org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator");
    }

    @Override
    public Calculator create(PluginContext context) {
        return new Calculator() {
            @Override
            public boolean enforces(ResourceType type) {
                return type.name().equals(ResourceType.MEMORY);
            }

            @Override
            public double share(Resources part, Resources whole) {
                return whole.memory() == 0 ? 0 : (double) part.memory() / whole.memory();
            }

            @Override
            public Resources granted(Resources shape) {
                return shape.vcores() > 1 ? shape.with(Resources.VCORES, 1) : shape;
            }
        };
    }
}
