package dev.bobbin.node.device;

import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginExecutor;

/** Has each enabled device plugin read its settings. No driver is started, so no device is looked for. */
public final class DeviceCheck {
    private DeviceCheck() {}

    /** What a plugin refuses is a warning, since a node starts without its devices. */
    public static void run(Configuration configuration, PluginCatalog plugins) {
        DeviceSettings limits = DeviceSettings.from(configuration);
        PluginExecutor executor = new PluginExecutor();
        for (AvailablePlugin offer : plugins.offers()) {
            if (offer.kind() == PluginKind.DEVICE) {
                DevicePlugin plugin = (DevicePlugin) offer.plugin();
                try {
                    new DriverGuard(executor, offer).call("read its settings", limits.callLimit(), () -> {
                        if (plugin.isEnabled(configuration.settings())) {
                            plugin.create(configuration.pluginContext(configuration::warn));
                        }
                        return true;
                    });
                } catch (DriverFault fault) {
                    configuration.warn(String.valueOf(fault.getMessage()));
                }
            }
        }
    }
}
