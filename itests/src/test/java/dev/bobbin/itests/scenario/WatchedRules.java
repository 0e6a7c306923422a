package dev.bobbin.itests.scenario;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.config.Configuration;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A shipped scheduler and its queue rules, with the kernel's calls of their methods counted. */
final class WatchedRules {
    private final Map<String, Long> calls = new HashMap<>();
    private final Scheduler scheduler;
    private final QueueRules shipped;
    private Optional<PartitionView> partition = Optional.empty();

    WatchedRules(Plugin<?> plugin, Path conf) {
        this(plugin, conf, Map.of());
    }

    /** @param answers take the place of those of the rules, by the name of the method */
    WatchedRules(Plugin<?> plugin, Path conf, Map<String, Object> answers) {
        Scheduler real =
                ((SchedulerPlugin) plugin).create(Configuration.load(conf).pluginContext(warning -> {}));
        QueuePlan plan = real.queuePlan().orElseThrow();
        shipped = plan.rules();
        QueueRules rules = watch(QueueRules.class, plan.rules(), answers);
        QueuePlan watched = new QueuePlan(plan.root(), rules, plan.step(), plan.localityDelay(), plan.calculator());
        scheduler = watch(Scheduler.class, real, Map.of("queuePlan", Optional.of(watched)));
    }

    private <T> T watch(Class<T> type, T real, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.merge(method.getName(), 1L, Long::sum);
                    if (method.getName().equals("rootMaximum")) {
                        partition = Optional.of((PartitionView) arguments[0]);
                    }
                    return answers.containsKey(method.getName())
                            ? answers.get(method.getName())
                            : method.invoke(real, arguments);
                }));
    }

    Scheduler scheduler() {
        return scheduler;
    }

    PartitionView partition() {
        return partition.orElseThrow();
    }

    /** The asks that a limit keeps out of line although the rules would allow them. */
    List<? extends AskView> refusedWithoutCause() {
        return partition().leaves().stream()
                .flatMap(leaf -> leaf.applications().stream())
                .flatMap(application -> application.asks().stream())
                .filter(ask -> ask.obstacle()
                        .filter(refusal -> refusal.reason().name().endsWith("_LIMIT"))
                        .isPresent())
                .filter(ask -> shipped.limit(ask).isEmpty())
                .toList();
    }

    long calls(String method) {
        return calls.getOrDefault(method, 0L);
    }
}
