package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A queue plan whose rules cannot throw, and never fail open. Where they give no answer, no application is admitted, and
 * those that have been are held to the {@link RecordedLimits}.
 */
public final class GuardedPlan extends Guarded implements QueueRules, LocalityDelay {
    /** Each costs a pause and a thread if the rules hang again. */
    private static final int RETRIES = 2;

    private final QueuePlan plan;
    private final boolean limitsByKind;
    private long failedCalls;
    private int hangs;
    private String lastFault = "";

    public GuardedPlan(String name, QueuePlan plan) {
        super(PluginKind.SCHEDULER, name, new Policy() {});
        this.plan = plan;
        this.limitsByKind = call(plan.rules()::limitsByKind, () -> false);
    }

    /** Tenants would otherwise lose their limits over one application that the rules cannot handle. */
    @Override
    boolean survivesThrowing() {
        return true;
    }

    public QueueSpec root() {
        return plan.root();
    }

    public Resources step() {
        return plan.step();
    }

    /** Rules that throw stay in force, and the same fault is not reported again and again. */
    @Override
    public Optional<String> takeFault() {
        Optional<String> fault =
                super.takeFault().filter(cause -> !Blame.strippedFrom(cause).equals(lastFault));
        lastFault = fault.map(Blame::strippedFrom).orElse(lastFault);
        return fault;
    }

    /** Uses up one of the further chances that rules get after a hang, if any is left. */
    public boolean takeRetry() {
        return ++hangs <= RETRIES;
    }

    /** How many questions about queues and limits the rules have left unanswered. */
    public long failedCalls() {
        return failedCalls;
    }

    private <T> T consult(Supplier<T> rules, Supplier<T> fallback) {
        return consult(null, rules, fallback);
    }

    private <T> T consult(@Nullable Object subject, Supplier<T> rules, Supplier<T> fallback) {
        return call(subject, rules, () -> {
            failedCalls++;
            return fallback.get();
        });
    }

    private String failure() {
        return "The queue rules of " + name() + " failed; see the ResourceManager's log.";
    }

    @Override
    public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        return consult(
                applicant, () -> plan.rules().choose(applicant, queues), () -> new QueueChoice.Rejected(failure()));
    }

    @Override
    public boolean hasRuleFor(Applicant applicant, QueueCatalogue queues) {
        return consult(applicant, () -> plan.rules().hasRuleFor(applicant, queues), () -> true);
    }

    @Override
    public Optional<String> crowding(Applicant applicant, QueueView leaf) {
        return consult(applicant, () -> plan.rules().crowding(applicant, leaf), () -> Optional.of(failure()));
    }

    @Override
    public OptionalInt defaultPriority(User user, QueueView leaf) {
        return consult(() -> plan.rules().defaultPriority(user, leaf), OptionalInt::empty);
    }

    @Override
    public Optional<String> objectionToPriority(User user, QueueView leaf, int priority) {
        return leaf.isDraining()
                ? Optional.empty()
                : consult(() -> plan.rules().objectionToPriority(user, leaf, priority), () -> Optional.of(failure()));
    }

    @Override
    public Resources rootMaximum(PartitionView partition) {
        return consult(
                () -> plan.rules().rootMaximum(partition).min(partition.total()).max(Resources.NONE),
                () -> new RecordedLimits(partition.root()).entitlement().maximum());
    }

    @Override
    public List<Entitlement> divide(QueueView parent, List<String> children) {
        return consult(
                () -> oneEach(plan.rules().divide(parent, children), children),
                () -> parent.children().stream()
                        .filter(child -> !child.isDraining())
                        .map(child -> new RecordedLimits(child).entitlement())
                        .toList());
    }

    @Override
    public Optional<QueueLimits> limits(QueueView queue) {
        return consult(() -> plan.rules().limits(queue), Optional::empty);
    }

    private static List<Entitlement> oneEach(List<Entitlement> entitlements, List<String> children) {
        if (entitlements.size() != children.size()) {
            throw new IllegalStateException("the rules gave " + entitlements.size() + " entitlements for " + children);
        }
        return List.copyOf(entitlements);
    }

    @Override
    public Optional<Refusal> limit(AskView ask) {
        QueueView leaf = ask.application().queue();
        Supplier<Optional<Refusal>> recorded = () -> new RecordedLimits(leaf).limit(ask);
        return leaf.isDraining()
                ? recorded.get()
                : consult(ask, () -> plan.rules().limit(ask), recorded);
    }

    @Override
    public boolean limitsByKind() {
        return limitsByKind;
    }

    @Override
    public Optional<Resources> headroom(ApplicationView application) {
        QueueView leaf = application.queue();
        Supplier<Optional<Resources>> recorded = () -> new RecordedLimits(leaf).headroom(application);
        return leaf.isDraining()
                ? recorded.get()
                : consult(application, () -> plan.rules().headroom(application), recorded);
    }

    @Override
    public Offers offers(AskView ask, int nodes) {
        return call(() -> plan.localityDelay().offers(ask, nodes), () -> LocalityDelay.NONE.offers(ask, nodes));
    }

    @Override
    public Optional<Duration> recallGrace() {
        return call(() -> plan.rules().recallGrace(), Optional::empty);
    }

    @Override
    public Optional<PartitionSettings> partitionSettings(QueueView queue) {
        return queue.isDraining() || queue.partition().name().isEmpty()
                ? Optional.empty()
                : call(() -> plan.rules().partitionSettings(queue), Optional::empty);
    }

    @Override
    public Map<String, Object> describe(QueueView queue) {
        return queue.isDraining() ? Map.of() : call(() -> plain(plan.rules().describe(queue)), Map::of);
    }

    @Override
    public Map<String, Object> describe(QueueView leaf, UserView user) {
        return leaf.isDraining() ? Map.of() : call(() -> plain(plan.rules().describe(leaf, user)), Map::of);
    }

    /** A value of the plugin's own class would keep it loaded, and run its code elsewhere. */
    private static Map<String, Object> plain(Map<String, Object> traits) {
        return traits.entrySet().stream()
                .filter(trait -> Set.of(String.class, Boolean.class, Integer.class, Double.class, Resources.class)
                        .contains(trait.getValue().getClass()))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
