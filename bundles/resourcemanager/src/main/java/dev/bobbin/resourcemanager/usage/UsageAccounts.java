package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ChargeProtocol;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.daemon.Poller;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.resourcemanager.client.Slices;
import dev.bobbin.resourcemanager.client.Throttle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records what applications hold, once a minute and at their ends, and reports on it. Thread-safe. */
public final class UsageAccounts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UsageAccounts.class);
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final ClusterLoop loop;
    private final AccessChecks access;
    private final UsageLedger ledger;
    private final Throttle reports = new Throttle(8);
    private final Poller poller;

    /** Reads the store. Call it before the cluster resumes. */
    public UsageAccounts(ClusterLoop loop, Journal journal, AccessChecks access, Settings settings) throws IOException {
        this.loop = loop;
        this.access = access;
        ledger = new UsageLedger(journal, mostRows(settings), now());
        long chargedUntil = ledger.chargedUntil();
        loop.run(cluster -> {
            cluster.charges().resumeFrom(chargedUntil);
            cluster.listen(new ClusterListener() {
                @Override
                public void applicationSettled(ApplicationReport report, Optional<Charge> last, long containers) {
                    last.ifPresent(charge -> ledger.addLast(rowsOf(charge)));
                }
            });
        });
        poller = new Poller("usage-accounts", INTERVAL, () -> save().run());
    }

    /** Throws {@link ConfigurationException} for a bad setting. */
    public static long mostRows(Settings settings) {
        return settings.integer("bobbin.usage.max-records", 2_000_000, UsageLedger.BLOCK_ROWS, 100_000_000);
    }

    private long now() {
        return loop.call(cluster -> cluster.charges().now());
    }

    private List<UsageRow> rowsOf(Charge charge) {
        return UsageRow.of(charge, loop.settings().resourceTypes());
    }

    private Stream<UsageRow> rowsOfLive(BiFunction<ChargeProtocol, ApplicationId, Optional<Charge>> read) {
        return new Slices(loop)
                .fetch(
                        loop.call(cluster -> cluster.charges().liveApplications()).stream(),
                        (cluster, id) -> read.apply(cluster.charges(), id))
                .flatMap(charge -> rowsOf(charge).stream());
    }

    /** Charges the live applications. Returns as {@link UsageLedger#save} does. */
    synchronized Runnable save() {
        Set<ApplicationId> live = new HashSet<>();
        try {
            rowsOfLive(ChargeProtocol::take).forEach(row -> {
                ledger.merge(row);
                live.add(row.application());
            });
            return ledger.save(now(), live);
        } catch (KernelException unavailable) {
            LOG.debug("Usage is not saved while the cluster does not answer", unavailable);
            return () -> {};
        }
    }

    /**
     * Includes what live applications have held up to now. Calls pass a {@link Throttle}.
     *
     * @throws KernelException if the answer would be too long
     */
    public UsageReport report(Requester requester, UsageQuery query) {
        Optional<BiPredicate<String, String>> restriction = access.usageRestriction(requester);
        Predicate<UsageBlock.Cursor> isWanted = query.filter()
                .and(row -> restriction.isEmpty() || restriction.get().test(row.user, row.queue));
        return reports.call(() -> {
            UsageLedger.Contents contents = contents();
            UsageSums sums = new UsageSums(query.by());
            contents.blocks().stream().filter(query::overlaps).forEach(block -> sums.add(block, isWanted));
            return new UsageReport(contents.completeSince(), restriction.isPresent(), sums.lines());
        });
    }

    /** The ledger is read first, so that an application which ends in between does not count twice. */
    private synchronized UsageLedger.Contents contents() {
        UsageLedger.Contents stored = ledger.contents();
        List<UsageBlock> blocks = new ArrayList<>(stored.blocks());
        blocks.add(UsageBlock.of(rowsOfLive(ChargeProtocol::peek).toList()));
        return new UsageLedger.Contents(stored.completeSince(), blocks);
    }

    /** Hands the journal what has been held up to now. */
    @Override
    public void close() {
        poller.close();
        save();
    }
}
