package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.daemon.Poller;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ClusterReports;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Copies reports from the cluster, follows its settings, and samples its use until it is closed. */
final class ClusterReporter implements ClusterReports, AutoCloseable {
    private final ClusterLoop loop;
    private final ApplicationStore store;
    private final AtomicReference<ClusterSettings> settings;
    private final UsageHistory history = new UsageHistory(InstantSource.system());
    private final Poller sampler;

    ClusterReporter(ClusterLoop loop, ApplicationStore store) {
        this.loop = loop;
        this.store = store;
        settings = loop.call(ClusterReporter::followSettings);
        sample();
        sampler = new Poller("usage-sampler", UsageHistory.INTERVAL, this::sample);
    }

    private static AtomicReference<ClusterSettings> followSettings(Cluster cluster) {
        AtomicReference<ClusterSettings> inForce =
                new AtomicReference<>(cluster.policies().settings());
        cluster.listen(new ClusterListener() {
            @Override
            public void refreshed(ClusterSettings next) {
                inForce.set(next);
            }
        });
        return inForce;
    }

    private void sample() {
        try {
            history.add(cluster(), totals().grants());
        } catch (KernelException unavailable) {
            // A leader that is out of touch with its store may come back, and the history then has a gap.
        }
    }

    @Override
    public ClusterSettings settings() {
        return Objects.requireNonNull(settings.get());
    }

    @Override
    public ClusterReport cluster() {
        return report(Reports::cluster);
    }

    @Override
    public Summary summary() {
        return report(reports -> new Summary(reports.cluster(), reports.queues()));
    }

    @Override
    public Totals totals() {
        return report(Reports::totals);
    }

    @Override
    public List<UsageSample> usage(Duration period) {
        return history.last(period);
    }

    @Override
    public List<PartitionReport> partitions() {
        return report(Reports::partitions);
    }

    @Override
    public Optional<QueueReport> queues(String partition) {
        return report(reports -> reports.queues(partition));
    }

    @Override
    public Optional<QueueDetail> queue(String path, String partition) {
        return report(reports -> reports.queue(path, partition));
    }

    private <T> T report(Function<Reports, T> question) {
        return loop.call(cluster -> question.apply(cluster.reports()));
    }

    @Override
    public PolicyReport policies() {
        return loop.call(cluster -> cluster.policies().current());
    }

    @Override
    public LoopReport load() {
        return loop.load();
    }

    @Override
    public boolean isStoreWritable() {
        return store.journal().fault().isEmpty();
    }

    @Override
    public void close() {
        sampler.close();
    }
}
