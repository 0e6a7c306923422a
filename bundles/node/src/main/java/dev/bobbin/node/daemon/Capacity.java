package dev.bobbin.node.daemon;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.process.HostStats;
import java.io.IOException;

/** What a node offers, from Hadoop's settings. */
final class Capacity {
    private static final String PREFIX = "yarn.nodemanager.resource.";
    private static final String BY_TYPE = "yarn.nodemanager.resource-type.";
    private static final long UNSET = -1;

    private Capacity() {}

    /** An amount under {@code resource-type} wins over the older settings for memory and vcores, as in Hadoop. */
    static Resources of(Settings settings, ResourceTypes types) throws IOException {
        boolean detect = settings.flag(PREFIX + "detect-hardware-capabilities", false);
        long memory = settings.integer(PREFIX + "memory-mb", UNSET, UNSET, Integer.MAX_VALUE);
        long vcores = settings.integer(PREFIX + "cpu-vcores", UNSET, UNSET, Integer.MAX_VALUE);
        if (memory == UNSET) {
            memory = detect ? detectMemory(settings) : 8192;
        }
        if (vcores == UNSET) {
            vcores = detect ? detectVcores(settings) : 8;
        }
        Resources capacity = Resources.of(memory, vcores);
        for (Setting setting : settings.all()) {
            if (setting.key().startsWith(BY_TYPE)) {
                Resources others = capacity;
                String name = setting.key().substring(BY_TYPE.length());
                capacity = settings.parse(setting.key(), amount -> types.parse(name + "=" + amount, others))
                        .orElse(others);
            }
        }
        return capacity;
    }

    private static long detectMemory(Settings settings) {

        long physical = HostStats.read().memory();
        long reserved = settings.integer(PREFIX + "system-reserved-memory-mb", UNSET);
        long heap = Runtime.getRuntime().maxMemory() >> 20;
        long memory = reserved == UNSET ? (long) (0.8 * (physical - 2 * heap)) : physical - reserved;
        if (memory <= 0) {
            throw new ConfigurationException("Of this machine's " + physical
                    + " MB, nothing is left for containers; set " + PREFIX + "memory-mb");
        }
        return memory;
    }

    private static long detectVcores(Settings settings) throws IOException {
        long cores = HostStats.cores(settings);
        double share = settings.integer(PREFIX + "percentage-physical-cpu-limit", 100, 1, 100) / 100.0;
        return Math.max(1, Math.round(cores * share * settings.decimal(PREFIX + "pcores-vcores-multiplier", 1)));
    }
}
