package dev.bobbin.host.framework;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.LeakedThreads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.osgi.framework.BundleContext;

class SupervisedHostTest extends HostFixture {
    private static final String ORIGIN = "example@1.0.0";

    /** Puts back the record as it was while the host ran. */
    private void dieAndStart() throws Exception {
        Path file = folder.resolve(CrashRecord.FILE);
        String record = Files.readString(file);
        stop();
        Files.writeString(file, record);
        start();
    }

    @Test
    void aBundleThatIsLeftOutStaysStoredAndComesBackOnlyWhenAskedFor() throws Exception {
        host.addUse(() -> Map.of(ORIGIN, false));
        install(bundle("example", "1.0.0", "lottery"));
        dieAndStart();

        assertThat(host.offers()).isEmpty();
        assertThat(warnings).singleElement().asString().startsWith("The plugin example@1.0.0 is left out.");
        assertThat(host.unknown(PluginKind.SCHEDULER, "lottery")).contains("plugin reinstate " + ORIGIN);
        assertThatThrownBy(() -> install(bundle("example", "1.0.0", "lottery"))).hasMessageContaining("is left out");

        assertThat(host.reinstate("example")).isEqualTo(host.offers()).hasSize(1);
        assertThat(host.leftOut()).isEmpty();
    }

    @Test
    void oneThatIsLeftOutCanBeUpgradedAndRemoved() throws Exception {
        host.addUse(() -> Map.of(ORIGIN, false));
        install(bundle("example", "1.0.0", "lottery"));
        dieAndStart();

        install(bundle("example", "1.0.1", "lottery"));
        host.remove(ORIGIN, NO_VETO);

        assertThat(host.leftOut()).isEmpty();
        assertThat(new JarStore(folder).jars()).containsOnlyKeys("example@1.0.1");
    }

    @Test
    void threadsAreLeaksOnceTheirPluginIsOutOfForceAndThoseOfItsActivationOnceItIsRemoved() throws Exception {
        Semaphore gate = new Semaphore(0);
        BundleContext context = framework.getBundleContext();
        context.registerService(Semaphore.class, gate, null);
        Map<String, Boolean> inForce = new HashMap<>(Map.of(ORIGIN, false));
        host.addUse(() -> inForce);
        try {
            install(bundle("example", "1.0.0", "threaded"));
            Runnable policy = context.getService(context.getServiceReference(Runnable.class));
            host.executor().call(ORIGIN, Duration.ofMinutes(1), Executors.callable(policy));
            assertThat(leaksAfter(5)).isEmpty();

            inForce.clear();
            assertThat(leaksAfter(2))
                    .as("while the threads may still be ending")
                    .isEmpty();
            assertThat(leaksAfter(1)).containsExactly(new LeakedThreads(ORIGIN, false, 1, List.of("of-policy")));

            host.remove("example", NO_VETO);
            assertThat(leaksAfter(3))
                    .containsExactly(new LeakedThreads(ORIGIN, true, 2, List.of("of-activation", "of-policy")));
        } finally {
            gate.release(2);
        }
        for (Thread thread : ThreadOwners.all()) {
            if (ThreadOwners.of(thread).isPresent()) {
                thread.join();
            }
        }
        assertThat(leaksAfter(1)).isEmpty();
    }

    private List<LeakedThreads> leaksAfter(int checks) {
        IntStream.range(0, checks).forEach(check -> supervisor.check(origin -> false));
        return host.leakedThreads();
    }
}
