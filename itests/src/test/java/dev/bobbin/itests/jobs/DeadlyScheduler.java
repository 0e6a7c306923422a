package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.PartitionView;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A scheduler with the flaw that its bundle names. Those that need it to be in force do not show in a rehearsal. */
public final class DeadlyScheduler implements SchedulerPlugin {
    /** A file in the bundle. */
    static final String BUILD = "flaw.txt";

    private static final Flaw FLAW = readFlaw();
    private static final List<byte[]> KEPT = new ArrayList<>();

    public enum Flaw {
        HALTS_AS_IT_IS_LOADED,
        EXITS_AS_IT_IS_CREATED,
        EXITS_IN_FORCE,
        HALTS_IN_FORCE,
        LEAKS_MEMORY,
        LEAKS_THREADS
    }

    static {
        if (FLAW == Flaw.HALTS_AS_IT_IS_LOADED) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static Flaw readFlaw() {
        try (InputStream file = Objects.requireNonNull(DeadlyScheduler.class.getResourceAsStream("/" + BUILD))) {
            return Flaw.valueOf(new String(file.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String name() {
        return "deadly";
    }

    @Override
    @SuppressWarnings("SystemExitOutsideMain") // That is the flaw.
    public Scheduler create(PluginContext context) {
        if (FLAW == Flaw.EXITS_AS_IT_IS_CREATED) {
            System.exit(0);
        }
        return new Scheduler() {
            private boolean isInForce;

            @Override
            public void open(PolicyHost host) {
                isInForce = !host.isRehearsal();
                if (isInForce && FLAW == Flaw.LEAKS_THREADS) {
                    ExecutorService pool = Executors.newFixedThreadPool(1, task -> new Thread(task, "estimator"));
                    pool.execute(() -> {});
                }
            }

            @Override
            public List<Proposal> review(PartitionView partition) {
                if (isInForce && FLAW == Flaw.EXITS_IN_FORCE) {
                    System.exit(0);
                } else if (isInForce && FLAW == Flaw.HALTS_IN_FORCE) {
                    Runtime.getRuntime().halt(1);
                } else if (isInForce && FLAW == Flaw.LEAKS_MEMORY) {
                    Stream.generate(() -> new byte[64 << 10]).limit(160).forEach(KEPT::add);
                }
                return List.of();
            }
        };
    }
}
