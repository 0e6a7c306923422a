package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.HiveQueries;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class HiveIT {
    /** Hive 4.0 reaches into these. */
    private static final List<String> OPENS = Stream.of(
                    "io", "lang", "net", "nio", "util", "util.concurrent", "util.concurrent.atomic", "util.regex")
            .map(name -> "--add-opens=java.base/java." + name + "=ALL-UNNAMED")
            .toList();

    private final Path folder = Workspace.folder("hive");

    @Test
    @Soak
    void hiveOnTezAnswersAQuery() {
        Cluster cluster = Cluster.localOf(1);
        Disk.write(folder.resolve("sales/one"), "tea,3\nrice,10\ntea,4\n");
        Disk.write(folder.resolve("sales/two"), "salt,1\nrice,20\n");
        List<String> classPath = Stream.of(
                        Stock.CLIENT.classPath(cluster.conf()), Stock.TEZ.jars(), Stock.HDFS.jars(), Stock.HIVE.jars())
                .flatMap(List::stream)
                .distinct()
                .toList();
        Disk.writeSettings(folder.resolve("conf/hive-site.xml"), settings(classPath));
        List<String> client = new ArrayList<>(classPath);
        client.addAll(List.of(folder + "/conf", Clients.jarOf(HiveQueries.class).toString()));

        Program hive = Stock.java("hive", client)
                .args(OPENS)
                .args(
                        HiveQueries.class.getName(),
                        "CREATE EXTERNAL TABLE sales (item STRING, amount INT)"
                                + " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '" + folder + "/sales'",
                        "SELECT item, sum(amount) AS total FROM sales GROUP BY item ORDER BY total DESC")
                .succeeds();

        assertThat(hive.stdout()).contains("rice\t30\ntea\t7\nsalt\t1\n");
        ApplicationReport session = cluster.awaitEnd(cluster.newestApplication());
        assertThat(session.getApplicationType()).isEqualTo("TEZ");
        assertThat(session.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
    }

    private Map<String, String> settings(List<String> classPath) {
        String jvm = "-Xmx384m " + Stock.CONTAINER_JVM + " " + String.join(" ", OPENS);
        Map<String, String> settings = new HashMap<>();
        settings.put("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        settings.put("datanucleus.schema.autoCreateAll", "true");
        settings.put("hive.metastore.schema.verification", "false");
        List.of(
                        "hive.metastore.warehouse.dir",
                        "hive.exec.scratchdir",
                        "hive.exec.local.scratchdir",
                        "hive.downloaded.resources.dir",
                        "hive.user.install.directory")
                .forEach(key -> settings.put(key, folder + "/" + key));
        settings.put("hive.execution.engine", "tez");
        settings.put("hive.query.results.cache.enabled", "false");
        settings.put("hive.tez.container.size", "768");
        settings.put("hive.tez.java.opts", jvm);
        settings.put("tez.ignore.lib.uris", "true");
        settings.put("tez.cluster.additional.classpath.prefix", String.join(":", classPath));
        settings.put("tez.am.tez-ui.webservice.enable", "false");
        settings.put("tez.am.max.app.attempts", "1");
        settings.put("tez.am.task.max.failed.attempts", "1");
        settings.put("tez.am.resource.memory.mb", "768");
        settings.put("tez.am.launch.cluster-default.cmd-opts", " ");
        settings.put("tez.am.launch.cmd-opts", jvm);
        settings.put("tez.task.launch.cluster-default.cmd-opts", " ");
        settings.put("tez.runtime.io.sort.mb", "8");
        settings.put("tez.runtime.optimize.local.fetch", "false");
        return settings;
    }
}
