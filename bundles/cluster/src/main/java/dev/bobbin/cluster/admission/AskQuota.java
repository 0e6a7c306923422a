package dev.bobbin.cluster.admission;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Bounds what masters can make the ledger hold, so that none of them, nor all together, can exhaust the heap. */
public final class AskQuota {
    private static final int LONGEST_LOCATION = 1024;
    private static final int LONGEST_ADDRESS = 8192;
    private static final int CHARACTERS_PER_ROW = 256;

    private final Ledger ledger;
    private final Supplier<ClusterSettings> settings;

    /** At least the rows that there are. Rows that go are not subtracted; all are counted again when the bound is near. */
    private long estimate;

    public AskQuota(Ledger ledger, Supplier<ClusterSettings> settings) {
        this.ledger = ledger;
        this.settings = settings;
    }

    public static void checkAddress(String text) {
        if (text.length() > LONGEST_ADDRESS) {
            throw new KernelException(
                    Fault.INVALID_REQUEST,
                    "A master's host or tracking URL can have up to " + LONGEST_ADDRESS + " characters.");
        }
    }

    /** Refuses a heartbeat whose rows there is no room for. One application may have half of the room. */
    public void admit(Application application, List<AskRow> rows, List<String> blacklisted) {
        long sent = blacklisted.size();
        blacklisted.forEach(AskQuota::checkLocation);
        for (AskRow row : rows) {
            checkLocation(row.location());
            sent += row.count() > 0 ? weight(row) : 0;
        }
        long limit = settings.get().maxAskRows();
        if (sent > 0 && estimate + sent > limit / 2) {
            checkExactly(application, rows, blacklisted, limit);
        }
        estimate += sent;
    }

    private void checkExactly(Application application, List<AskRow> rows, List<String> blacklisted, long limit) {
        long added = blacklisted.stream()
                        .filter(name -> !application.blacklist().contains(name))
                        .count()
                + rows.stream()
                        .filter(row -> row.count() > 0 && !application.hasRow(row))
                        .mapToLong(AskQuota::weight)
                        .sum();
        if (added == 0) {
            return;
        }
        estimate = ledger.applications().stream().mapToLong(AskQuota::held).sum();
        boolean isOwnFault = held(application) + added > limit / 2;
        if (isOwnFault || estimate + added > limit) {
            throw new KernelException(
                    Fault.INVALID_RESOURCE,
                    "Invalid resource request: "
                            + (isOwnFault
                                    ? "an application can have up to " + limit / 2
                                    : "all applications together can have up to " + limit)
                            + " rows of asks and blacklisted names at a time (" + ClusterSettings.MAX_ASK_ROWS + ").");
        }
    }

    private static long held(Application application) {
        long rows = application.blacklist().size();
        for (Ask ask : application.asks()) {
            rows += ask.isRequest()
                    ? weight(ask.tags(), ask.constraint())
                    : 1 + ask.locations().size();
        }
        return rows;
    }

    private static long weight(AskRow row) {
        return row.constraint()
                .map(constraint -> weight(row.tags(), constraint))
                .orElse(1L);
    }

    /** A scheduling request with much text counts as several rows. */
    private static long weight(Set<String> tags, Constraint constraint) {
        return 1L
                + tags.size() / 4
                + (tags.toString().length() + constraint.toString().length()) / CHARACTERS_PER_ROW;
    }

    private static void checkLocation(String name) {
        if (name.length() > LONGEST_LOCATION) {
            throw new KernelException(
                    Fault.INVALID_RESOURCE,
                    "Invalid resource request: a host or a rack can have up to " + LONGEST_LOCATION + " characters.");
        }
    }
}
