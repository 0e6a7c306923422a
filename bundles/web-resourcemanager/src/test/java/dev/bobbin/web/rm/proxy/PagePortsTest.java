package dev.bobbin.web.rm.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagePortsTest {
    @TempDir
    Path conf;

    private Instant now = Instant.EPOCH;

    private PagePorts ports(Map<String, String> settings) throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), Map.of(Endpoint.WEB.key(), "127.0.0.1:0"));
        Configuration configuration = Configuration.load(conf);
        return new PagePorts(
                Settings.of(settings),
                (port, setting) -> Listener.bind(configuration, Endpoint.WEB, port, setting, Optional.empty()),
                (application, passes) -> new Router(List.of(), null, Optional.empty(), Router.StatusMapper.NONE),
                () -> now);
    }

    private static int port(PagePorts ports, int application, String owner) throws IOException {
        return ports.leaseOf(new ApplicationId(1, application), owner)
                .listener()
                .port();
    }

    @Test
    void oneOwnerHoldsAFewPorts() throws IOException {
        try (PagePorts ports = ports(Map.of())) {
            Set<Integer> held = new HashSet<>();
            for (int application = 1; application <= 12; application++) {
                held.add(port(ports, application, "ann"));
            }
            assertThat(held).hasSize(8).doesNotContain(port(ports, 13, "bob"));
        }
    }

    @Test
    void manyOwnersCloseTheIdlestPortAndLockNobodyOut() throws IOException {
        try (PagePorts ports = ports(Map.of())) {
            List<Listener> listeners = new ArrayList<>();
            Set<Integer> given = new HashSet<>();
            for (int application = 1; application <= 130; application++) {
                now = now.plusSeconds(1);
                ports.noteUse(new ApplicationId(1, 1));
                Listener listener = ports.leaseOf(new ApplicationId(1, application), "user" + application)
                        .listener();
                listeners.add(listener);
                given.add(listener.port());
            }
            assertThat(given).hasSize(130);
            assertThat(listeners).filteredOn(listener -> listener.port() < 0).isEqualTo(listeners.subList(1, 3));
        }
    }

    @Test
    void aPortPassesToAnotherOwnerOnlyAfterAnHoursRest() throws IOException {
        int only;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            only = free.getLocalPort();
        }
        try (PagePorts ports = ports(Map.of(PagePorts.RANGE, only + "-" + only))) {
            assertThat(List.of(port(ports, 1, "ann"), port(ports, 2, "ann"))).containsOnly(only);
            now = now.plus(Duration.ofMinutes(50));
            ports.noteUse(new ApplicationId(1, 2));
            now = now.plus(Duration.ofMinutes(50));
            assertThatThrownBy(() -> port(ports, 3, "bob")).hasMessageContaining(PagePorts.RANGE);

            now = now.plus(Duration.ofMinutes(11));
            assertThat(port(ports, 3, "bob")).isEqualTo(only);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"18100", "9-8", "0-5", "65000-66000"})
    void aBadRangeNamesItsSetting(String range) {
        assertThatThrownBy(() -> ports(Map.of(PagePorts.RANGE, range))).hasMessageContainingAll(PagePorts.RANGE, range);
    }

    @Test
    void aPassEndsWithItsTokenOrAfterAnHour() {
        PagePasses passes = new PagePasses(() -> now);
        String brief = basic(passes.issue(new Caller("ann", Caller.Proof.CREDENTIAL).until(now.plusSeconds(60))));
        String usual = basic(passes.issue(new Caller("bob", Caller.Proof.CREDENTIAL)));

        now = now.plusSeconds(59);
        assertThat(passes.holderOf(brief)).isPresent();
        now = now.plusSeconds(1);
        assertThat(passes.holderOf(brief)).isEmpty();
        assertThat(passes.holderOf(usual)).isPresent();
        now = Instant.EPOCH.plus(Duration.ofHours(1));
        assertThat(passes.holderOf(usual)).isEmpty();
    }

    private static String basic(String pass) {
        return Base64.getEncoder().encodeToString(pass.getBytes(UTF_8));
    }
}
