package dev.bobbin.device.cdi;

import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.device.cdi.spec.CdiFolders;
import dev.bobbin.device.cdi.spec.VendorTypes;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Offers the devices of every kind that is a declared resource type, or is mapped to one. */
@Component
public final class CdiPlugin implements DevicePlugin {
    private static final String TYPES = "bobbin.nodemanager.cdi.types";

    @Override
    public String name() {
        return "cdi";
    }

    @Override
    public boolean isEnabled(Settings settings) {
        return !settings.list("yarn.resource-types").isEmpty()
                || !settings.list(TYPES).isEmpty();
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        Settings settings = context.settings();
        return new CdiDriver(
                CdiFolders.named(settings),
                settings.parse(TYPES, unused -> VendorTypes.parse(settings.list(TYPES), context.resourceTypes()))
                        .orElse(new VendorTypes(Map.of(), context.resourceTypes())));
    }
}
