package dev.bobbin.store.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.curator.RetryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZooKeeperSettingsTest {
    @TempDir
    Path directory;

    private ZooKeeperSettings read(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(more);
        all.put("hadoop.zk.address", "127.0.0.1:1");
        return ZooKeeperSettings.from(Settings.of(all), directory, "");
    }

    @ParameterizedTest
    @CsvSource({"5, 100, 5", "0, 100, 0", "1000, 1000, 9"})
    void aCallIsRepeatedAsOftenAsTheSiteSaysWithinOneSession(int most, long pause, int repeats) {
        RetryPolicy policy = read(Map.of("hadoop.zk.num-retries", "" + most, "hadoop.zk.retry-interval-ms", "" + pause))
                .retries();
        List<Long> pauses = new ArrayList<>();
        for (boolean goesOn = true; goesOn; ) {
            goesOn = policy.allowRetry(
                    pauses.size(), pauses.size() * pause, (time, unit) -> pauses.add(unit.toMillis(time)));
        }

        assertThat(pauses).hasSize(repeats).allMatch(each -> each == pause);
    }

    @Test
    void hadoopsOwnSwitchForTlsComesBeforeYarns() {
        String ofYarn = "yarn.resourcemanager.zk-client-ssl.enabled";

        assertThat(read(Map.of(ofYarn, "true")).tls()).containsEntry("zookeeper.client.secure", "true");
        assertThat(read(Map.of(ofYarn, "true", "hadoop.zk.ssl.enabled", "false"))
                        .tls())
                .isEmpty();
    }

    @Test
    void aStoreThatCannotBeOpenedIsNamed() {
        assertThatThrownBy(() ->
                        read(Map.of("hadoop.zk.ssl.enabled", "true", "hadoop.zk.ssl.truststore.location", "absent")))
                .hasMessageContainingAll("hadoop.zk.ssl.truststore.location", "absent");
    }
}
