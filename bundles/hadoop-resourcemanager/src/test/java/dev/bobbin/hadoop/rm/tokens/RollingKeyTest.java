package dev.bobbin.hadoop.rm.tokens;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.SigningKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RollingKeyTest {
    private Instant now = Instant.EPOCH;
    private Optional<RollingKey.Stored> stored = Optional.empty();
    private boolean isFull;
    private final RollingKey key;

    RollingKeyTest() throws IOException {
        key = fromStore();
    }

    private RollingKey fromStore() throws IOException {
        return new RollingKey(
                KeyScheme.from(Settings.EMPTY), () -> now, Duration.ofHours(24), Duration.ofHours(1), stored, phase -> {
                    if (isFull) {
                        throw new IOException("The disk is full");
                    }
                    stored = Optional.of(phase);
                });
    }

    @Test
    void aKeyThatCannotBeStoredIsNotAnnouncedUntilItCan() throws IOException {
        SigningKey first = key.newest();
        isFull = true;
        now = now.plus(Duration.ofHours(30));
        assertThat(key.newest()).isSameAs(first);

        isFull = false;
        now = now.plus(Duration.ofMinutes(1));
        assertThat(key.newest().proto())
                .isNotEqualTo(first.proto())
                .isEqualTo(fromStore().newest().proto());
        assertThat(key.active()).isSameAs(first);
    }

    @Test
    void aRestartInTheMiddleOfARollKeepsBothKeysAndTheirTimes() throws IOException {
        now = now.plus(Duration.ofHours(24));
        SigningKey successor = key.newest();
        RollingKey restarted = fromStore();
        assertThat(restarted.active().proto()).isEqualTo(key.active().proto()).isNotEqualTo(successor.proto());
        now = now.plus(Duration.ofHours(1));
        assertThat(restarted.active().proto()).isEqualTo(successor.proto());
    }

    @Test
    void aSuccessorIsAnnouncedAndThenTakesOver() {
        SigningKey first = key.active();
        now = now.plus(Duration.ofHours(24)).minusMillis(1);
        assertThat(key.newest()).isSameAs(first);

        now = now.plusMillis(1);
        SigningKey second = key.newest();
        assertThat(second.proto().getBytes()).isNotEqualTo(first.proto().getBytes());
        assertThat(key.active()).isSameAs(first);
        assertThat(key.find(second.id())).containsSame(second);

        now = now.plus(Duration.ofHours(1));
        assertThat(key.active()).isSameAs(second);
        assertThat(key.find(first.id())).isEmpty();

        now = now.plus(Duration.ofHours(23));
        assertThat(key.newest()).isNotSameAs(second);
    }

    @Test
    void noticeIsGivenInFullAfterALongSilence() {
        SigningKey first = key.active();
        now = now.plus(Duration.ofDays(30));

        assertThat(key.newest()).isNotSameAs(first);
        now = now.plus(Duration.ofMinutes(59));
        assertThat(key.active()).isSameAs(first);
    }

    @Test
    void anIntervalThatOutrunsTheNodesIsRefused() {
        String interval = "yarn.resourcemanager.nm-tokens.master-key-rolling-interval-secs";
        Settings settings = Settings.of(Map.of(interval, "1800"));

        try (Journal journal = new Journal(Store.NONE, new Codec(() -> ResourceTypes.DEFAULT))) {
            assertThatThrownBy(() -> MasterKeys.of(
                            settings, ClusterSettings.from(settings, ResourceTypes.DEFAULT), () -> now, journal))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining(interval);
        }
    }
}
