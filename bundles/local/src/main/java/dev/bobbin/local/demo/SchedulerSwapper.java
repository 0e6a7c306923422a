package dev.bobbin.local.demo;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.job.JobListener;
import dev.bobbin.client.model.SwapInfo;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Watches the job, and swaps the scheduler each time that a wave has filled the cluster. It tells what it sees as it goes. */
final class SchedulerSwapper implements JobListener {
    private final ClusterClient cluster;
    private final PrimeCount primes;

    private final List<String> swaps;
    private final PrintWriter out;
    private final Queue<String> answers = new ConcurrentLinkedQueue<>();
    private int started;

    /** {@code swaps} names the scheduler for each wave after the first. */
    SchedulerSwapper(ClusterClient cluster, PrimeCount primes, List<String> swaps, PrintWriter out) {
        this.cluster = cluster;
        this.primes = primes;

        this.swaps = swaps;
        this.out = out;
    }

    @Override
    public void started(ContainerId container) throws IOException {
        int waveSize = primes.waveSize();
        if (++started % waveSize != 0) {
            return;
        }
        int wave = started / waveSize - 1;
        out.printf(
                Locale.ROOT,
                "  %-9s %s  granted %d containers%n",
                cluster.policies().scheduler(),
                "#".repeat(waveSize),
                waveSize);
        if (wave < swaps.size()) {
            SwapInfo swap = cluster.use(PluginKind.SCHEDULER, swaps.get(wave), "the demo");
            out.printf(
                    Locale.ROOT,
                    "     |      swapped to %s under %d running containers, with a pause of %.2f ms%n",
                    swap.name(),
                    cluster.application(container.application()).containers(),
                    swap.pauseMillis());
        }
        primes.release(wave);
    }

    @Override
    public void write(Channel channel, byte[] lines) {
        String text = new String(lines, StandardCharsets.UTF_8);
        if (channel == Channel.STDOUT) {
            answers.add(text);
        } else {
            notice(text.stripTrailing());
        }
    }

    @Override
    public void notice(String message) {
        out.println(message.indent(2).stripTrailing());
    }

    int containersStarted() {
        return started;
    }

    /** What the containers have printed. */
    String answers() {
        return String.join("", answers);
    }
}
