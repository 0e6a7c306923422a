package dev.bobbin.device.kubernetes;

import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.Settings;
import org.osgi.service.component.annotations.Component;

/** Hosts device plugins that were written for Kubernetes. It has no default folder, since that would be a real kubelet's. */
@Component
public final class KubernetesPlugin implements DevicePlugin {
    @Override
    public String name() {
        return "kubernetes";
    }

    /** Any of its settings turns it on, so that one without the folder is an error. */
    @Override
    public boolean isEnabled(Settings settings) {
        return settings.text(KubernetesSettings.FOLDER)
                .or(() -> settings.text(KubernetesSettings.TYPES))
                .or(() -> settings.text(KubernetesSettings.WITHOUT_FILES))
                .isPresent();
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        return new KubernetesDriver(KubernetesSettings.read(context), context::warn);
    }
}
