package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.ManagerPair;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The way into ZooKeeper, and out again. */
@ExtendWith(Rig.class)
@Soak
class SharedStoreIT {
    private static final String JAAS = "-Djava.security.auth.login.config=";

    @Test
    void aJobRunsOnWhileHighAvailabilityIsTurnedOnAndOffAndOnAgain() throws Exception {
        ZooKeeperServer zooKeeper = ZooKeeperServer.start();
        Cluster cluster = Cluster.ofOneNode(Cluster.PATIENT);
        ManagerPair pair = new ManagerPair(cluster, zooKeeper, Map.of());
        Admin admin = new Admin(cluster);
        String token = admin.token();
        String vendors = new LastNodeScheduler().name();
        admin.install(SchedulerBundles.of(LastNodeScheduler.class, "1.0.0"));
        admin.use("scheduler", vendors);
        Path gate = Workspace.folder("gate").resolve("open");
        List<Long> epochs = new ArrayList<>();

        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container lasting = master.obtain(128);
            master.start(lasting, "until [ -e %s ]; do sleep 0.2; done; exit 42".formatted(gate));

            Program second = pair.manager(2).start();
            pair.awaitReply(2, "/health", 503, "rm1 may have one to bring");
            restart(cluster, pair.manager(1));
            epochs.add(master.obtain(128).getId().getContainerId() >> 40);
            pair.awaitReply(2, "/health", 503, "Copy the file store-key");
            assertThat(pair.checkHealth(2).exits(255).stderr()).contains("store-key is missing");
            pair.copyKey();
            pair.awaitReply(2, "/health", 200, "UP");
            second.terminate();
            second.status();
            assertThat(pair.state(2).resolve("admin-token")).hasContent(token);
            assertThat(Disk.list(zooKeeper.folder().resolve("version-2")))
                    .map(Disk::read)
                    .noneMatch(log ->
                            log.contains(token) || log.contains(master.id().toString()) || log.contains("secret"))
                    .anyMatch(log -> log.contains("bobbin store"));

            restart(cluster, cluster.bobbin("resourcemanager"));
            epochs.add(master.obtain(128).getId().getContainerId() >> 40);
            restart(cluster, pair.manager(1));
            epochs.add(master.obtain(128).getId().getContainerId() >> 40);

            Disk.write(gate, "");
            assertThat(master.awaitEnd(lasting).getExitStatus()).isEqualTo(42);
        }
        assertThat(epochs).containsExactly(1L, 2L, 3L);
        assertThat(admin.scheduler()).isEqualTo(vendors);
        assertThat(admin.token()).isEqualTo(token);
    }

    /** Puts another ResourceManager in the place of the cluster's. */
    static void restart(Cluster cluster, Command manager) {
        cluster.daemons().get(0).terminate();
        cluster.daemons().get(0).status();
        cluster.daemons().set(0, manager.start());
        cluster.awaitNodes();
    }

    @Test
    void aPasswordFromJaasOpensZooKeeperAndAWrongOneIsNamed() {
        String module = "org.apache.zookeeper.server.auth.DigestLoginModule required ";
        ZooKeeperServer zooKeeper = ZooKeeperServer.start(
                Workspace.folder("zookeeper-data"), jaas("Server", module + "user_yarn=\"right\""));
        ManagerPair pair = new ManagerPair(zooKeeper, Map.of("hadoop.zk.acl", "sasl:yarn:rwcda"));
        // ZooKeeper's client refuses DIGEST-MD5 unless it is told to.
        String digest = " -Dzookeeper.fips-mode=false";

        pair.founder(1)
                .env("JDK_JAVA_OPTIONS", jaas("Client", module + "username=yarn password=\"right\"") + digest)
                .start();
        pair.awaitReply(1, "/ready", 200, "READY");
        pair.awaitReply(1, "/health", 200, "UP");
        pair.copyKey();
        pair.manager(2)
                .env("JDK_JAVA_OPTIONS", jaas("Client", module + "username=yarn password=\"wrong\"") + digest)
                .start();
        pair.awaitReply(2, "/health", 503, "JAAS");
    }

    @Test
    void aKeytabFromJaasOpensZooKeeperAndHealthEndsWithIt() throws Exception {
        try (Kdc kdc = new Kdc()) {
            String module =
                    "com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true keyTab=\""
                            + kdc.keytab("zookeeper/localhost", "yarn") + "\" principal=";
            ZooKeeperServer zooKeeper = ZooKeeperServer.start(
                    Workspace.folder("zookeeper-data"),
                    kdc.jvmOption(),
                    jaas("Server", module + "\"zookeeper/localhost\""));
            ManagerPair pair = new ManagerPair(zooKeeper, Map.of("hadoop.zk.acl", "sasl:yarn@" + Kdc.REALM + ":rwcda"));

            pair.founder(1)
                    .env("JDK_JAVA_OPTIONS", kdc.jvmOption() + " " + jaas("Client", module + "yarn"))
                    .start();
            pair.awaitReply(1, "/ready", 200, "READY");

            zooKeeper.process().terminate();
            pair.awaitReply(1, "/health", 503, "no connection to ZooKeeper");
        }
    }

    private static String jaas(String section, String entry) {
        return JAAS + Disk.write(Workspace.folder("jaas").resolve("jaas.conf"), section + " { " + entry + "; };\n");
    }
}
