package dev.bobbin.scheduler.capacity;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How eagerly room is taken back.
 *
 * @param grace the time between a warning and the kill
 * @param perRound the most, as a part of a partition, that counts as due at one time
 * @param tolerance by what part of its guarantee a queue may exceed it unharmed
 * @param pace the part of what is due that is under warning at one time
 */
record PreemptionSettings(
        Duration interval, Duration grace, double perRound, double tolerance, double pace, boolean observesOnly) {
    static final String PREFIX = "yarn.resourcemanager.monitor.capacity.preemption.";

    private static final String MONITOR = "yarn.resourcemanager.scheduler.monitor.";
    private static final String POLICY = "ProportionalCapacityPreemptionPolicy";

    /** Empty if preemption is off. */
    static Optional<PreemptionSettings> read(CapacitySettings settings) {
        PreemptionSettings read = new PreemptionSettings(
                Duration.ofMillis(settings.count(PREFIX + "monitoring_interval", 3000)),
                Duration.ofMillis(settings.count(PREFIX + "max_wait_before_kill", 15_000)),
                settings.upTo(1, PREFIX + "total_preemption_per_round", 0.1),
                settings.nonNegative(PREFIX + "max_ignored_over_capacity", 0.1),
                settings.upTo(1, PREFIX + "natural_termination_factor", 0.2),
                settings.flag(PREFIX + "observe_only", false));
        List<String> policies = settings.list(MONITOR + "policies");
        boolean isChosen = policies.isEmpty() || policies.stream().anyMatch(name -> name.endsWith(POLICY));
        boolean isOn = settings.flag(MONITOR + "enable", false);
        if (isOn && !isChosen) {
            settings.warn(MONITOR + "policies", "nothing is preempted, since " + POLICY + " is not listed");
        }
        return isOn && isChosen ? Optional.of(read) : Optional.empty();
    }
}
