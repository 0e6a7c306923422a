package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.wire.KeyScheme;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/**
 * The ResourceManager's three master keys.
 *
 * @param masters signs AMRM tokens, and goes to no node
 * @param nodes signs NM tokens
 * @param containers signs container tokens
 */
public record MasterKeys(RollingKey masters, RollingKey nodes, RollingKey containers) {
    static final String OF_MASTERS = "am-rm-tokens";

    /**
     * Takes the keys that are stored, or stores new ones. They roll as Hadoop's settings say.
     *
     * @throws ConfigurationException if a key would roll again before its holders have caught up
     */
    public static MasterKeys of(Settings settings, ClusterSettings expiries, InstantSource clock, Journal journal)
            throws IOException {
        return new MasterKeys(
                rolling(settings, OF_MASTERS, expiries.masterExpiry(), clock, journal),
                rolling(settings, "nm-tokens", expiries.nodeExpiry(), clock, journal),
                rolling(settings, "container-tokens", expiries.nodeExpiry(), clock, journal));
    }

    static String entry(String kind) {
        return "key/" + kind;
    }

    private static String intervalKey(String kind) {
        return "yarn.resourcemanager." + kind + ".master-key-rolling-interval-secs";
    }

    static Duration interval(Settings settings, String kind) {
        return Duration.ofSeconds(
                settings.integer(intervalKey(kind), Duration.ofDays(1).toSeconds(), 1, Integer.MAX_VALUE));
    }

    private static RollingKey rolling(
            Settings settings, String kind, Duration expiry, InstantSource clock, Journal journal) throws IOException {
        String key = intervalKey(kind);
        Duration interval = interval(settings, kind);
        // A holder that has not been heard from during the notice has expired.
        Duration notice = expiry.plus(expiry.dividedBy(2));
        if (interval.compareTo(notice.multipliedBy(2)) <= 0) {
            String cause =
                    interval.toSeconds() + " must be more than three times the liveness expiry interval, which is "
                            + expiry.toSeconds() + " seconds";
            throw new ConfigurationException(
                    settings.find(key).map(setting -> setting.fault(cause)).orElse(key + ": " + cause));
        }
        String entry = entry(kind);
        Optional<RollingKey.Stored> stored = journal.find(entry, RollingKey.Stored.class);
        return new RollingKey(
                KeyScheme.from(settings),
                clock,
                interval,
                notice,
                stored,
                phase -> journal.put(entry, phase).await());
    }
}
