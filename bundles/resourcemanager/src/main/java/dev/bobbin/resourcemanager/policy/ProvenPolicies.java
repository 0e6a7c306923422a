package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which policies in force have yet to prove themselves, and the ways back: those that did so earlier, and that nobody has fled since.
 *
 * @param waysBack the latest first; none is in force
 * @param admissionWayBack the last chain that was proven, while another is on probation
 */
record ProvenPolicies(Set<PluginKind> onProbation, List<Target> waysBack, Optional<List<PluginId>> admissionWayBack) {
    private static final String ON_PROBATION = "probation";
    private static final String PROVEN = "proven.";
    private static final String ADMISSION = PROVEN + "admission";

    /** Where the guard goes next in a kind. */
    Optional<Target> wayBack(PluginKind kind) {
        return waysBack(kind).stream().findFirst();
    }

    List<Target> waysBack(PluginKind kind) {
        return waysBack.stream()
                .filter(target -> target.policy().kind() == kind)
                .toList();
    }

    boolean isKernelOnProbation() {
        return PolicyKinds.OF_KERNEL.stream().anyMatch(onProbation::contains);
    }

    /** The kinds in which two sets of choices differ. */
    static List<PluginKind> changed(PolicyChoices before, PolicyChoices now) {
        return PolicyKinds.ALL.stream()
                .filter(kind -> kind == PluginKind.ADMISSION
                        ? !before.admission().chain().equals(now.admission().chain())
                        : !Target.of(before, kind).equals(Target.of(now, kind)))
                .toList();
    }

    /**
     * As a change leaves it. Each new choice goes on probation, unless it is a return to a way back.
     *
     * @param isFlight whether the policies before were fled, and so are no way back whatever they have proved
     */
    ProvenPolicies after(PolicyChoices before, PolicyChoices now, boolean isFlight) {
        ProvenPolicies next = this;
        for (PluginKind kind : changed(before, now)) {
            next = kind == PluginKind.ADMISSION
                    ? next.after(before.admission().chain(), now.admission().chain())
                    : next.after(Target.of(before, kind), Target.of(now, kind), isFlight);
        }
        return next;
    }

    private ProvenPolicies after(Target before, Target now, boolean isFlight) {
        PluginKind kind = now.policy().kind();
        boolean wasProven = !onProbation.contains(kind) && !before.policy().isFallback();
        boolean isReturn =
                isFlight ? waysBack.contains(now) : !wasProven && wayBack(kind).equals(Optional.of(now));
        // To undo a rollback must not cost the only way back.
        boolean isFled = isFlight && (now.policy().isFallback() || wayBack(kind).isPresent());
        Stream<Target> ofKind = Stream.concat(
                        Stream.of(before).filter(unused -> wasProven && !isFled), waysBack(kind).stream())
                .filter(target -> !target.equals(now))
                .limit(RollbackChain.TARGETS_OF_A_KIND);
        Stream<Target> others =
                waysBack.stream().filter(target -> target.policy().kind() != kind);
        return new ProvenPolicies(
                onProbation(kind, !isReturn && !now.policy().isFallback()),
                Stream.concat(ofKind, others).toList(),
                admissionWayBack);
    }

    /** Without a policy nothing is refused, so the empty chain has nothing to prove. */
    private ProvenPolicies after(List<PluginId> before, List<PluginId> now) {
        Optional<List<PluginId>> wayBack =
                onProbation.contains(PluginKind.ADMISSION) ? admissionWayBack : Optional.of(before);
        boolean isTried = !now.isEmpty() && !wayBack.equals(Optional.of(now));
        return new ProvenPolicies(
                onProbation(PluginKind.ADMISSION, isTried), waysBack, wayBack.filter(unused -> isTried));
    }

    private Set<PluginKind> onProbation(PluginKind kind, boolean isOn) {
        return PolicyKinds.ALL.stream()
                .filter(each -> each == kind ? isOn : onProbation.contains(each))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** With the probation of some kinds at an end. */
    ProvenPolicies passed(Predicate<PluginKind> hasPassed) {
        return new ProvenPolicies(
                onProbation.stream().filter(hasPassed.negate()).collect(Collectors.toUnmodifiableSet()),
                waysBack,
                admissionWayBack.filter(unused -> !hasPassed.test(PluginKind.ADMISSION)));
    }

    ProvenPolicies without(Predicate<Target> isDropped) {
        return new ProvenPolicies(
                onProbation, waysBack.stream().filter(isDropped.negate()).toList(), admissionWayBack);
    }

    /** Whether a rollback may come to need a plugin first. */
    boolean isNextWayBack(PluginId plugin) {
        return admissionWayBack.orElse(List.of()).contains(plugin)
                || wayBack(plugin.kind()).filter(target -> target.needs(plugin)).isPresent();
    }

    /** Versions without probation stored none of this, and went back to any earlier policy. */
    static ProvenPolicies read(Properties stored) {
        if (!stored.containsKey(ON_PROBATION)) {
            return new ProvenPolicies(Set.of(), RollbackChain.read(stored).targets(), Optional.empty());
        }
        return new ProvenPolicies(
                Set.copyOf(PolicyKinds.readList(stored.getProperty(ON_PROBATION))),
                Target.readAll(stored, PROVEN),
                Optional.of(AdmissionChoice.read(stored, ADMISSION)).filter(unused -> stored.containsKey(ADMISSION)));
    }

    void write(Properties stored) {
        stored.setProperty(ON_PROBATION, PolicyKinds.list(onProbation));
        Target.writeAll(stored, PROVEN, waysBack);
        admissionWayBack.ifPresent(chain -> AdmissionChoice.write(stored, ADMISSION, chain));
    }
}
