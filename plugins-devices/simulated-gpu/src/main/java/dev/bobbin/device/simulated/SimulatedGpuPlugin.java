package dev.bobbin.device.simulated;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;

/** Offers GPUs that do not exist, so that scheduling and assignment can be tried on any machine. */
@Component
public final class SimulatedGpuPlugin implements DevicePlugin {
    private static final String COUNT = "bobbin.nodemanager.simulated-gpus";
    private static final String REAL_PLUGINS = "yarn.nodemanager.resource-plugins";
    private static final String GPU = ResourceType.GPU;
    private static final int MOST = 1024;

    @Override
    public String name() {
        return "simulated-gpu";
    }

    @Override
    public boolean isEnabled(Settings settings) {
        return settings.text(COUNT).filter(count -> !count.equals("0")).isPresent();
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        Settings settings = context.settings();
        int count = (int) settings.integer(COUNT, 0, 0, MOST);
        if (count > 0 && settings.list(REAL_PLUGINS).contains(GPU)) {
            throw new ConfigurationException(settings.find(COUNT)
                    .orElseThrow()
                    .fault("a node cannot mix simulated GPUs with real ones; unset this, or take " + GPU + " out of "
                            + REAL_PLUGINS));
        }
        return new SimulatedGpus(count);
    }

    private record SimulatedGpus(int count) implements DeviceDriver {
        @Override
        public List<Device> discover() {
            return IntStream.range(0, count)
                    .mapToObj(number -> new Device(
                            "simulated-" + number,
                            GPU,
                            List.of(),
                            Map.of("model", "simulated", "link-group", "pair-" + number / 2),
                            Optional.empty()))
                    .toList();
        }

        /** CUDA knows no device by these ids, so on a machine with real GPUs the container is given none of them. */
        @Override
        public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) {
            String ids = shares.stream().map(share -> share.device().id()).collect(Collectors.joining(","));
            return DeviceAccess.of(Map.of("CUDA_VISIBLE_DEVICES", ids));
        }

        @Override
        public Map<String, String> environmentOfOthers() {
            return Map.of("CUDA_VISIBLE_DEVICES", "");
        }
    }
}
