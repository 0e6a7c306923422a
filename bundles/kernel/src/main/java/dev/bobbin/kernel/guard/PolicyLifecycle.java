package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.policy.PolicyMetrics;
import dev.bobbin.kernel.policy.PolicyRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Opens and closes policies, and hands the state of each on to the next of its kind and name. */
public final class PolicyLifecycle {
    /** Of so many policies the state is kept. The one that has been out of force for longest loses it first. */
    public static final int MAX_STATES = 32;

    private record Owner(PluginKind kind, String name) {
        Owner(Guarded policy) {
            this(policy.kind(), policy.name());
        }
    }

    private record Host(BoundedState state, boolean isRehearsal) implements PolicyHost {
        @Override
        public int roomInState() {
            return MAX_STATE - state.characters();
        }
    }

    private final Policies policies;
    private final boolean isRehearsal;
    private final Map<Guarded, Host> open = new LinkedHashMap<>();
    private final Map<Owner, BoundedState> states = new LinkedHashMap<>();
    private boolean mayHaveRetired;

    public PolicyLifecycle(Policies policies, boolean isRehearsal) {
        this.policies = policies;
        this.isRehearsal = isRehearsal;
    }

    /** Takes up what another kernel had, before any policy is opened. */
    public void restore(List<PolicyRecord> records) {
        records.forEach(kept -> states.put(new Owner(kept.kind(), kept.name()), new BoundedState(kept.state())));
    }

    /** Opens a policy on a copy of its state. It is closed again unless it is in force by the next round. */
    public void open(Guarded policy) {
        BoundedState kept = states.get(new Owner(policy));
        Host host = new Host(kept == null ? new BoundedState(Map.of()) : kept.copy(), isRehearsal);
        open.put(policy, host);
        mayHaveRetired = true;
        policy.open(host);
    }

    /** Makes the states of the policies in force the ones that are kept. It runs no plugin code. */
    public void commit() {
        for (Guarded policy : policies.inForce()) {
            Host host = open.get(policy);
            if (host != null) {
                states.remove(new Owner(policy));
                states.put(new Owner(policy), host.state);
            }
        }
        List<Owner> holders = states.entrySet().stream()
                .filter(kept -> !kept.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        holders.subList(0, Math.max(0, holders.size() - MAX_STATES))
                .forEach(owner -> states.put(owner, BoundedState.emptied()));
        List<Owner> inForce = policies.inForce().stream().map(Owner::new).toList();
        states.entrySet().removeIf(kept -> kept.getValue().isBlank() && !inForce.contains(kept.getKey()));
    }

    /** Gives up a policy in which a thread is stuck. Closing it would probably cost another. */
    public void abandon(Guarded policy) {
        Optional.ofNullable(open.remove(policy)).ifPresent(host -> host.state.seal());
    }

    /** Closes the policies that are no longer in force, or never came to be. */
    public void closeRetired() {
        if (mayHaveRetired) {
            close(policy -> !policies.inForce().contains(policy));
            mayHaveRetired = false;
        }
    }

    public void closeAll() {
        close(policy -> true);
    }

    private void close(Predicate<Guarded> isDue) {
        for (Guarded policy : open.keySet().stream().filter(isDue).toList()) {
            Host host = Objects.requireNonNull(open.get(policy));
            abandon(policy);
            policy.close(host);
        }
    }

    /** Every state that has anything in it. */
    public List<PolicyRecord> records() {
        return records(state -> !state.isEmpty());
    }

    /** The states that have changed since the last call. One that is no longer kept is empty. */
    public List<PolicyRecord> takeChanged() {
        return records(BoundedState::takeChange);
    }

    private List<PolicyRecord> records(Predicate<BoundedState> isWanted) {
        List<PolicyRecord> records = new ArrayList<>();
        states.forEach((owner, state) -> {
            if (isWanted.test(state)) {
                records.add(new PolicyRecord(owner.kind, owner.name, state.contents()));
            }
        });
        return records;
    }

    /** Asks each policy in force. */
    public List<PolicyMetrics> metrics(List<? extends PartitionView> partitions) {
        List<PolicyMetrics> all = new ArrayList<>();
        for (Guarded policy : policies.inForce()) {
            Host host = open.get(policy);
            int size = host == null ? 0 : host.state.characters();
            all.add(PolicyMetrics.of(policy.kind(), policy.name(), policy.metrics(partitions), size));
        }
        return all;
    }
}
