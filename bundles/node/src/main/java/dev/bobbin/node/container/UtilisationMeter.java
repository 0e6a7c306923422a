package dev.bobbin.node.container;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.node.port.StatusReport.Load;
import dev.bobbin.node.port.StatusReport.Utilisation;
import dev.bobbin.node.process.HostStats;
import dev.bobbin.node.process.Proc;
import dev.bobbin.node.process.Proc.Memory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Works out what the machine and its containers use, from one sample to the next. One thread samples, and any may read. */
public final class UtilisationMeter {
    private final LongSupplier offeredVcores;
    private HostStats machineBefore = HostStats.read();
    private Map<Proc.Identity, Long> ticksBefore = Map.of();
    private volatile Utilisation latest;

    public UtilisationMeter(LongSupplier offeredVcores) {
        this.offeredVcores = offeredVcores;
        latest = utilisation(machineBefore, 0, Memory.NONE, 0);
    }

    public Utilisation latest() {
        return latest;
    }

    /** Takes the processes of all the containers. */
    void sample(Map<Proc, Memory> processes) {
        HostStats machine = HostStats.read();
        Map<Proc.Identity, Long> ticks = new HashMap<>();
        long spent = 0;
        for (Proc process : processes.keySet()) {
            long before = ticksBefore.getOrDefault(process.identity(), 0L);
            long now = Math.max(before, process.ticks());
            ticks.put(process.identity(), now);
            spent += now - before;
        }
        long elapsed = machine.ticks() - machineBefore.ticks();
        latest = utilisation(
                machine,
                share(machine.busyTicks() - machineBefore.busyTicks(), elapsed) * machine.processors(),
                processes.values().stream().reduce(Memory.NONE, Memory::plus),
                share(spent, elapsed) * offeredVcores.getAsLong());
        machineBefore = machine;
        ticksBefore = ticks;
    }

    private static float share(long ticks, long elapsed) {
        return elapsed > 0 ? Math.min(1, (float) ticks / elapsed) : 0;
    }

    private static Utilisation utilisation(HostStats machine, float processors, Memory held, float vcores) {
        return new Utilisation(
                new Load(machine.usedMemory(), machine.usedMemory() + machine.usedSwap(), processors),
                new Load(held.physical() >> 20, held.virtual() >> 20, vcores),
                Resources.of(machine.memory(), machine.processors()));
    }
}
