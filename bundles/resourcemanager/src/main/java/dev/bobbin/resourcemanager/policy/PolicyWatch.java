package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.cluster.harm.HarmJudge;
import dev.bobbin.cluster.harm.OutcomeWatch;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.host.PluginException;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches what comes of the policies in force. It ends each probation, with a rollback or with a pass, renews the budget for killing,
 * and reports the harm that it does not undo. It has no thread and no clock of its own. Thread-safe.
 */
public final class PolicyWatch {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyWatch.class);

    private final ChangeLock lock;
    private final ClusterLoop cluster;
    private final PolicySwapper swapper;
    private final PolicyStore store;
    private final HarmRollback rollback;
    private final AdmissionControl admission;
    private final Runnable awaitStored;

    // Guarded by this, which is taken after the change lock, and never held during a call to the kernel.
    private final Set<Harm> reported = EnumSet.noneOf(Harm.class);
    private long swaps = -1;
    private boolean wasProven;
    private OutcomeWatch outcome = new OutcomeWatch();
    private Optional<OutcomeFigures> before = Optional.empty();
    private long spared;

    // Guarded by the change lock.
    private long swapsAtLastLook = -1;
    private Duration budgetAge = Duration.ZERO;

    PolicyWatch(PolicySwapper swapper, ChangeLock lock, AdmissionControl admission, Runnable awaitStored) {
        this.awaitStored = awaitStored;
        this.swapper = swapper;
        this.lock = lock;
        this.admission = admission;
        cluster = swapper.cluster();
        store = swapper.store();
        rollback = new HarmRollback(swapper);
    }

    /** Call it about once a second. The ways back are played without the lock, so that they hold up no operator. */
    public void check() {
        lock.call(this::look).ifPresent(suspected -> {
            Optional<OutcomeFigures> baseline = rollback.play(suspected, recent().running());
            lock.call(() -> judge(suspected, baseline));
        });
        checkAdmission();
    }

    /** Returns the state, if its policies are under a suspicion that may lead to a rollback. */
    private Optional<PolicyState> look() {
        PolicyState state = store.state();
        if (state.swaps() != swapsAtLastLook && !state.proven().isKernelOnProbation()) {
            // A probation's figures begin with its swap. Any others may still be those of the policies before.
            cluster.run(kernel -> kernel.policies().restartFigures());
        }
        swapsAtLastLook = state.swaps();
        OutcomeFigures latest = cluster.takeFigures();
        admission.watch().elapse(latest.observed());
        boolean isSuspected = add(state, latest);
        keepBudget(latest.observed());
        return Optional.of(state).filter(unused -> isSuspected);
    }

    private synchronized boolean add(PolicyState state, OutcomeFigures latest) {
        follow(state);
        outcome.add(latest);
        spared += latest.kills().withheld();
        Set<Harm> excused = state.excused();
        if (!HarmRollback.waysBack(state).isEmpty()) {
            if (outcome.isSuspicious(excused)) {
                return true;
            }
        } else {
            List<Finding> harms = outcome.suspicions(excused);
            harms.forEach(finding -> report(state, PluginKind.SCHEDULER, finding));
            if (!harms.isEmpty() && state.proven().isKernelOnProbation()) {
                // With nowhere to go back to, they stay, and so does the budget of their probation.
                outcome.forgetBusyTime();
            }
        }
        if (state.proven().isKernelOnProbation()
                && outcome.hasServed(state.probationSettings().length())) {
            OutcomeFigures total = outcome.total();
            pass(
                    PolicyKinds.OF_KERNEL::contains,
                    "It did no harm in " + total.busy().toSeconds() + " s of load. " + total.granted()
                            + " containers were granted, and " + total.kills().killed() + " preempted.");
            wasProven = true;
        }
        return false;
    }

    /** Begins afresh after each change of the kernel's policies. A refresh that keeps the choices is none. */
    private void follow(PolicyState state) {
        if (state.swaps() > swaps) {
            before = wasProven && !outcome.recent().observed().isZero() ? Optional.of(outcome.recent()) : before;
            wasProven = !state.proven().isKernelOnProbation();
            swaps = state.swaps();
            outcome = new OutcomeWatch();
            reported.clear();
        }
    }

    private synchronized OutcomeFigures recent() {
        return outcome.recent();
    }

    /** A start sets the budget, and a swap that of a probation, in the same turn of the kernel. All else is done here. */
    private void keepBudget(Duration elapsed) {
        PolicyState state = store.state();
        double allowed = state.killBudget();
        budgetAge = state.hasProbationBudget() ? Duration.ZERO : budgetAge.plus(elapsed);
        boolean isDue = budgetAge.compareTo(ProbationSettings.BUDGET_PERIOD) >= 0;
        boolean isRenewed = cluster.call(kernel -> {
            boolean renews = isDue || kernel.policies().killingAllowed() != allowed;
            if (renews) {
                kernel.policies().allowKilling(allowed);
            }
            return renews;
        });
        budgetAge = isRenewed ? Duration.ZERO : budgetAge;
    }

    /** Returns whether the policies were rolled back. An operator may have swapped them or accepted the harm meanwhile. */
    private boolean judge(PolicyState suspected, Optional<OutcomeFigures> played) {
        PolicyState state = store.state();
        Optional<String> cause = state.swaps() == suspected.swaps() ? verdict(state, played) : Optional.empty();
        cause.ifPresent(text -> {
            rollback.dismiss(state, text);
            lock.call(() -> true);
        });
        return cause.isPresent();
    }

    /** The cause for a rollback, if there is one. */
    private synchronized Optional<String> verdict(PolicyState state, Optional<OutcomeFigures> played) {
        Optional<OutcomeFigures> baseline = played.or(() -> before);
        List<Finding> findings = outcome.judge(baseline.orElse(OutcomeFigures.NONE), state.excused());
        if (findings.isEmpty()) {
            return Optional.empty();
        }
        List<String> sentences = new ArrayList<>(List.of("did harm on probation."));
        findings.forEach(finding -> sentences.add(describe(finding)));
        if (played.isEmpty()) {
            sentences.add("The way back could not be played on a snapshot.");
        }
        String wayBack = HarmRollback.waysBack(state).stream()
                .map(target -> target.policy().name())
                .collect(Collectors.joining(" with "));
        String where = played.isPresent() ? "On a snapshot, " : "Before the swap, ";
        baseline.ifPresent(figures -> findings.forEach(
                finding -> sentences.add(where + wayBack + " " + HarmJudge.evidence(finding.harm(), figures) + ".")));
        // Whoever reports a failure ends the sentence.
        return Optional.of(String.join(" ", sentences).replaceFirst("\\.$", ""));
    }

    static String describe(Finding finding) {
        String label = finding.harm().label();
        return label.substring(0, 1).toUpperCase(Locale.ROOT) + label.substring(1) + ": it " + finding.evidence() + ".";
    }

    private void checkAdmission() {
        PolicyState state = store.state();
        AdmissionWatch watch = admission.watch();
        boolean isOnProbation = state.proven().onProbation().contains(PluginKind.ADMISSION);
        Optional<Finding> finding = refusal(state);
        List<Submission> refused = isOnProbation && finding.isPresent() ? watch.takeSuspicious() : List.of();
        Optional<AdmissionChain> wayBack =
                refused.isEmpty() ? Optional.empty() : rollback.chainThatAdmits(state, refused);
        lock.call(() -> {
            if (!watch.isOf(state.choices().admission().chain())
                    || !watch.isOf(store.state().choices().admission().chain())) {
                return false;
            }
            Optional<Finding> standing = refusal(store.state());
            if (standing.isPresent() && wayBack.isPresent()) {
                rollback.restore(wayBack.get(), standing.get());
            } else if (standing.isPresent()) {
                report(state, PluginKind.ADMISSION, standing.get());
            } else if (isOnProbation
                    && watch.hasServed(state.probationSettings().length())) {
                pass(
                        PluginKind.ADMISSION::equals,
                        "It admitted " + watch.submissions().admitted() + " submissions, and refused "
                                + watch.submissions().refused() + ".");
            }
            return true;
        });
    }

    private Optional<Finding> refusal(PolicyState state) {
        return admission
                .watch()
                .finding()
                .filter(unused -> !state.choices().admission().chain().stream()
                        .allMatch(policy -> state.accepted().of(policy).contains(Harm.REFUSAL)));
    }

    private void pass(Predicate<PluginKind> kinds, String evidence) {
        PolicyState state = store.state();
        store.set(state.with(state.proven().passed(kinds)));
        for (PluginKind kind : PolicyKinds.ALL) {
            if (kinds.test(kind) && state.proven().onProbation().contains(kind)) {
                record(Action.PROVE, state.choices().subject(kind), AutomaticRollback.REQUEST, evidence);
                LOG.info(
                        "The {} {} has passed its probation",
                        kind.label(),
                        state.choices().name(kind));
            }
        }
    }

    /** Once for each harm and each set of policies, since it may come and go. The report shows whether it lasts. */
    private synchronized void report(PolicyState state, PluginKind kind, Finding finding) {
        if (reported.add(finding.harm())) {
            String cause = "The " + kind.label() + " " + state.choices().name(kind) + " does harm, and stays in force. "
                    + describe(finding);
            record(Action.FAULT, state.choices().subject(kind), AutomaticRollback.REQUEST, cause);
            LOG.warn("{}", cause);
        }
    }

    private void record(Action action, Subject policy, ChangeRequest request, String cause) {
        swapper.history()
                .add(new PolicyEvent(
                        System.currentTimeMillis(),
                        action,
                        false,
                        policy,
                        Subject.NONE,
                        request,
                        cause,
                        Duration.ZERO));
    }

    /** Accepts a harm from the policy in force in a kind, or withdraws that. */
    public void accept(PluginKind kind, Harm harm, boolean isAccepted, ChangeRequest request) {
        lock.call(Action.ACCEPT, store.state().choices().subject(kind), request, () -> {
            PolicyState state = store.state();
            AcceptedHarms.requireOf(kind, Set.of(harm));
            AcceptedHarms next = state.accepted();
            if (state.choices().plugins(kind).isEmpty()) {
                throw new PluginException(PluginException.Fault.CONFLICT, "No admission policy is in force.");
            }
            for (PluginId policy : state.choices().plugins(kind)) {
                Stream<Harm> others = next.of(policy).stream().filter(each -> each != harm);
                next = next.with(policy, isAccepted ? Stream.concat(others, Stream.of(harm)) : others);
            }
            store.set(state.with(next));
            keepBudget(Duration.ZERO);
            String cause = (isAccepted ? "Accepted: " : "No longer accepted: ") + harm.label();
            record(Action.ACCEPT, state.choices().subject(kind), request, cause);
            return true;
        });
        awaitStored.run();
    }

    /** Whether the kernel's policies are doing harm now. */
    synchronized boolean seesHarm(PolicyState state) {
        follow(state);
        return !outcome.suspicions(state.excused()).isEmpty();
    }

    public ProbationReport report() {
        ProbationReport.Budget budget = cluster.call(kernel -> new ProbationReport.Budget(
                kernel.policies().killingAllowed(), kernel.policies().destroyed()));
        return report(store.state(), budget);
    }

    private synchronized ProbationReport report(PolicyState state, ProbationReport.Budget budget) {
        follow(state);
        Duration length = state.probationSettings().length();
        AdmissionWatch ofAdmission = admission.watch();
        return new ProbationReport(
                PolicyKinds.ALL.stream()
                        .filter(kind -> !state.choices().plugins(kind).isEmpty())
                        .map(kind -> state.standing(
                                kind,
                                kind == PluginKind.ADMISSION ? ofAdmission.timeLeft(length) : outcome.timeLeft(length)))
                        .toList(),
                length,
                before,
                outcome.recent(),
                budget,
                spared,
                ofAdmission.submissions(),
                Stream.concat(outcome.suspicions(state.excused()).stream(), refusal(state).stream())
                        .toList());
    }
}
