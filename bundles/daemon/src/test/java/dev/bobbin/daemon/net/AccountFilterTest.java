package dev.bobbin.daemon.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountFilterTest {
    private static final String NONSECURE = "yarn.nodemanager.linux-container-executor.nonsecure-mode.";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CLIENT   | 0     | true  |
            CLIENT   | 4242  | false |
            NODE     | 4242  | false |
            CLIENT   | 65534 | true  |
            NODE     | 65534 | true  |
            CLIENT   | 65534 | false | bobbin.nodemanager.container-user=nodemanager
            CLIENT   | 65534 | false | ~local-user=4242
            CLIENT   | 4242  | true  | ~local-user=4242
            MASTER   | 4242  | true  | ~limit-users=false
            CLIENT   | 4242  | false | ~limit-users=false
            NODE_WEB | 4242  | false | ~limit-users=false
            CLIENT   | 4242  | true  | bobbin.loopback.allowed-users=nobody,4242
            CLIENT   | 4242  | true  | bobbin.loopback.allowed-users=*
            CLIENT   | 4242  | true  | yarn.resourcemanager.hostname=localhost
            CLIENT   | 4242  | false | yarn.resourcemanager.hostname=localhost bobbin.loopback.allowed-users=root
            CLIENT   | 4242  | true  | yarn.resourcemanager.bind-host=0.0.0.0 bobbin.loopback.allowed-users=root
            CLIENT   | 4242  | false | yarn.resourcemanager.webapp.address=0.0.0.0:80
            """)
    void serves(Endpoint endpoint, int uid, boolean isServed, String settings) throws Exception {
        assumeTrue(LibC.INSTANCE.geteuid() == 0, "only root can call as another account");
        AccountFilter filter = AccountFilter.of(load(settings == null ? "" : settings), endpoint);

        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            server.setSoTimeout(60_000);
            String call = "exec 3<>/dev/tcp/127.0.0.1/" + server.getLocalPort() + "; read <&3";
            Process caller = new ProcessBuilder("setpriv", "--reuid=" + uid, "bash", "-pc", call).start();
            try (Socket accepted = server.accept()) {
                Optional<String> refusal =
                        filter.refusal((InetSocketAddress) accepted.getLocalSocketAddress(), (InetSocketAddress)
                                accepted.getRemoteSocketAddress());

                assertThat(refusal.isEmpty()).isEqualTo(isServed);
                refusal.ifPresent(text -> assertThat(text).contains("uid " + uid, AccountFilter.ALLOWED_USERS));
            } finally {
                caller.destroy();
                caller.waitFor();
            }
        }
    }

    @Test
    void anUnknownAccountIsAFault() {
        assertThatThrownBy(() -> AccountFilter.of(load("bobbin.loopback.allowed-users=no-such-one"), Endpoint.WEB))
                .hasMessageContainingAll("yarn-site.xml", "no account 'no-such-one'");
    }

    private Configuration load(String settings) throws IOException {
        SiteFiles.write(
                directory.resolve("yarn-site.xml"),
                Arrays.stream(settings.replace("~", NONSECURE).split(" "))
                        .filter(pair -> !pair.isEmpty())
                        .map(pair -> pair.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
        return Configuration.load(directory);
    }
}
