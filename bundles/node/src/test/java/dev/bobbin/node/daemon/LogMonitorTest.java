package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.Exit;
import org.junit.jupiter.api.Test;

class LogMonitorTest extends NodeFixture {
    private static final String MONITOR = NM + "container-log-monitor.";
    private static final String STAY = "; echo ready; sleep 100";

    /** Writes into a folder in each of the container's log directories. */
    private static String writing(int bytes) {
        return "for each in ${LOG_DIRS//,/ }; do mkdir $each/more; head -c " + bytes
                + " /dev/zero >$each/more/log; done";
    }

    @Test
    void aContainerIsStoppedForTheLogsOnOneDiskOrOnAllButNotForALink() throws Exception {
        startNode(
                NM + "log-dirs=" + home.resolve("logs1") + "," + home.resolve("logs2"),
                MONITOR + "enable=true",
                MONITOR + "interval-ms=20",
                MONITOR + "dir-size-limit-bytes=100000",
                MONITOR + "total-size-limit-bytes=150000");
        ContainerId modest = start(Job.script(writing(50_000) + "; ln -s /usr/bin $each/link" + STAY));
        awaitReady(modest);
        Exit inAll = run(Job.script(writing(80_000) + STAY));
        Exit onOne = run(Job.script("head -c 110000 /dev/zero" + STAY));

        assertThat(inAll.status()).isEqualTo(-109);
        assertThat(inAll.diagnostics()).contains("total-size-limit-bytes is 150000");
        assertThat(onOne.status()).isEqualTo(-109);
        assertThat(onOne.diagnostics()).contains("dir-size-limit-bytes is 100000");
        assertThat(ports.manager.status(modest).exit()).isNull();
    }
}
