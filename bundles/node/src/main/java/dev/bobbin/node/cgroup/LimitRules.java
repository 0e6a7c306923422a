package dev.bobbin.node.cgroup;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** Works out limits from Hadoop's settings. Thread-safe. */
public final class LimitRules {
    private static final String RESOURCE = "yarn.nodemanager.resource.";
    private static final String EXECUTOR = "yarn.nodemanager.linux-container-executor.";
    private static final long LEAST_QUOTA = 1000;

    private final boolean limitsMemory;
    private final double softShare;
    private final int swappiness;
    private final boolean limitsCpu;
    private final boolean isStrict;
    private final double processors;
    private final OptionalLong nodeQuota;
    private final LongSupplier offeredVcores;

    /** The cores are the machine's, and the vcores those that the node offers now. */
    public LimitRules(Settings settings, long cores, LongSupplier offeredVcores) {
        this.offeredVcores = offeredVcores;
        limitsMemory =
                settings.flag(RESOURCE + "memory.enabled", false) && settings.flag(RESOURCE + "memory.enforced", true);
        softShare = settings.parse(RESOURCE + "memory.cgroups.soft-limit-percentage", LimitRules::share)
                .orElse(0.9);
        swappiness = (int) settings.integer(RESOURCE + "memory.cgroups.swappiness", 0, 0, 100);
        limitsCpu = settings.flag(RESOURCE + "cpu.enabled", false)
                || settings.text(EXECUTOR + "resources-handler.class")
                        .filter(name -> name.endsWith(".CgroupsLCEResourcesHandler"))
                        .isPresent();
        isStrict = settings.flag(EXECUTOR + "cgroups.strict-resource-usage", false);
        long percentage = settings.integer(RESOURCE + "percentage-physical-cpu-limit", 100, 1, 100);
        processors = cores * percentage / 100.0;
        nodeQuota = percentage < 100 ? quota(processors) : OptionalLong.empty();
    }

    private static double share(String percentage) {
        double share = Double.parseDouble(percentage) / 100;
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException(percentage + " must be from 0 to 100");
        }
        return share;
    }

    private static OptionalLong quota(double processors) {
        return OptionalLong.of(Math.max(LEAST_QUOTA, Math.round(processors * CgroupLimits.Cpu.PERIOD)));
    }

    /** Whether the settings call for a controller. Those that limit nothing are used wherever they can be. */
    public boolean needs(Controller controller) {
        return switch (controller) {
            case MEMORY -> limitsMemory;
            case CPU -> limitsCpu;
            case DEVICES, FREEZER -> true;
        };
    }

    public CgroupLimits of(Resources size) {
        long bytes = size.memory() << 20;
        long offered = offeredVcores.getAsLong();
        OptionalLong quota = isStrict && size.vcores() < offered
                ? quota(processors * Math.max(1, size.vcores()) / offered)
                : nodeQuota;
        return new CgroupLimits(
                Optional.of(new CgroupLimits.Memory(bytes, (long) (bytes * softShare), swappiness))
                        .filter(unused -> limitsMemory),
                Optional.of(new CgroupLimits.Cpu(size.vcores(), quota)).filter(unused -> limitsCpu));
    }

    /** For all the node's containers together. */
    CgroupLimits.Cpu ofNode() {
        return new CgroupLimits.Cpu(1, nodeQuota);
    }
}
