package dev.bobbin.itests.jobs;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The stock clients, aimed at a cluster. Containers read the same jars as the client, from the same paths. */
public final class Clients {
    public static final int REDUCES = 2;

    private static final String TASK_JVM = "-Xmx256m " + Stock.CONTAINER_JVM;

    private Clients() {}

    /** Hadoop's example, on the given text. */
    public static Command wordCount(Cluster cluster, Words words) {
        return wordCount(cluster.conf(), words);
    }

    public static Command wordCount(Path conf, Words words) {
        return mapReduce(conf, Stock.CLIENT.classPath(conf), "org.apache.hadoop.examples.WordCount")
                .args(words.input().toUri(), words.output().toUri());
    }

    /** A MapReduce job of the tests' own, which takes Hadoop's generic options. */
    public static Command mapReduce(Cluster cluster, Class<?> job) {
        return mapReduce(cluster.conf(), job);
    }

    static Command mapReduce(Path conf, Class<?> job) {
        List<String> classPath = Stock.CLIENT.classPath(conf);
        classPath.add(jarOf(job).toString());
        return mapReduce(conf, classPath, job.getName());
    }

    /** Nothing is retried, so that a lost container or a failed fetch cannot go unnoticed. */
    private static Command mapReduce(Path conf, List<String> classPath, String mainClass) {
        return Stock.java("mapreduce", classPath)
                .args(
                        mainClass,
                        "-Dmapreduce.framework.name=yarn",
                        "-Dmapreduce.application.classpath=" + String.join(",", Stock.CLIENT.classPath(conf)),
                        "-Dmapreduce.jobhistory.address=",
                        "-Dmapreduce.client.completion.pollinterval=200",
                        "-Dmapreduce.client.progressmonitor.pollinterval=200",
                        "-Dyarn.app.mapreduce.am.staging-dir=" + Workspace.folder("staging"),
                        "-Dyarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=200",
                        "-Dyarn.app.mapreduce.am.resource.mb=768",
                        "-Dyarn.app.mapreduce.am.command-opts=" + TASK_JVM,
                        "-Dmapreduce.am.max-attempts=1",
                        "-Dmapreduce.map.memory.mb=512",
                        "-Dmapreduce.map.java.opts=" + TASK_JVM,
                        "-Dmapreduce.map.maxattempts=1",
                        "-Dmapreduce.map.speculative=false",
                        "-Dmapreduce.reduce.memory.mb=512",
                        "-Dmapreduce.reduce.java.opts=" + TASK_JVM,
                        "-Dmapreduce.reduce.maxattempts=1",
                        "-Dmapreduce.reduce.speculative=false",
                        "-Dmapreduce.job.reduces=" + REDUCES,
                        "-Dmapreduce.job.reduce.slowstart.completedmaps=1",
                        "-Dmapreduce.task.io.sort.mb=8");
    }

    /** Tez's ordered word count: three vertices, which exchange data through the shuffle service. */
    public static Command tez(Cluster cluster, Words words) {
        List<String> classPath = Stock.CLIENT.classPath(cluster.conf());
        classPath.addAll(Stock.TEZ.jars());
        return Stock.java("tez", classPath)
                .args(
                        "org.apache.tez.examples.OrderedWordCount",
                        "-Dtez.ignore.lib.uris=true",
                        "-Dtez.cluster.additional.classpath.prefix=" + String.join(":", classPath),
                        "-Dtez.staging-dir=" + Workspace.folder("staging"),
                        "-Dtez.am.tez-ui.webservice.enable=false",
                        "-Dtez.am.max.app.attempts=1",
                        "-Dtez.am.resource.memory.mb=768",
                        "-Dtez.am.launch.cluster-default.cmd-opts=",
                        "-Dtez.am.launch.cmd-opts=" + TASK_JVM,
                        "-Dtez.task.resource.memory.mb=512",
                        "-Dtez.task.launch.cluster-default.cmd-opts=",
                        "-Dtez.task.launch.cmd-opts=" + TASK_JVM,
                        "-Dtez.runtime.io.sort.mb=8",
                        "-Dtez.runtime.optimize.local.fetch=false",
                        words.input().toUri(),
                        words.output().toUri(),
                        REDUCES);
    }

    /** {@code spark-submit} with two executors and any more settings; the job's arguments are still to come. */
    public static Command spark(Cluster cluster, String deployMode, Class<?> job, String... settings) {
        return spark(cluster.conf(), deployMode, job, settings);
    }

    static Command spark(Path conf, String deployMode, Class<?> job, String... settings) {
        Path scratch = Workspace.folder("staging");
        Command submit = Stock.java("spark-" + deployMode, Stock.SPARK.classPath(conf))
                .env("HADOOP_CONF_DIR", conf)
                .env("SPARK_LOCAL_IP", "127.0.0.1")
                .args("-Djava.io.tmpdir=" + scratch);
        Stream.of("java.lang.invoke", "java.nio", "java.util", "sun.nio.ch")
                .forEach(name -> submit.args("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        submit.args("org.apache.spark.deploy.SparkSubmit", "--master", "yarn", "--deploy-mode", deployMode);
        Stream.of(
                        "spark.yarn.jars=local:" + String.join(",local:", Stock.SPARK.jars()),
                        "spark.yarn.populateHadoopClasspath=false",
                        "spark.yarn.stagingDir=" + scratch.toUri(),
                        "spark.yarn.maxAppAttempts=1",
                        "spark.yarn.am.waitTime=" + Patience.LIMIT.toSeconds() + "s",
                        "spark.yarn.am.extraJavaOptions=" + Stock.CONTAINER_JVM,
                        "spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1",
                        "spark.ui.enabled=false",
                        "spark.driver.memory=512m",
                        "spark.driver.extraJavaOptions=" + Stock.CONTAINER_JVM,
                        "spark.executor.instances=2",
                        "spark.executor.memory=512m",
                        "spark.executor.extraJavaOptions=" + Stock.CONTAINER_JVM,
                        "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1",
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.task.maxFailures=1")
                .forEach(setting -> submit.args("--conf", setting));
        Stream.of(settings).forEach(setting -> submit.args("--conf", setting));
        return submit.args("--class", job.getName(), jarOf(job));
    }

    /** Distributed shell's client; its options are still to come. */
    public static Command distributedShell(Cluster cluster) {
        // It takes settings from files alone, so its master's class path goes into a copy of the cluster's file.
        Path conf = Workspace.folder("dshell-conf");
        String classPath = "<property><name>yarn.application.classpath</name><value>%s</value></property>"
                .formatted(String.join(",", Stock.DSHELL.classPath(cluster.conf())));
        Disk.write(
                conf.resolve("yarn-site.xml"),
                Disk.read(cluster.conf().resolve("yarn-site.xml"))
                        .replace("</configuration>", classPath + "</configuration>"));
        String jar = Stock.DSHELL.jars().stream()
                .filter(path -> path.contains("distributedshell"))
                .findFirst()
                .orElseThrow();
        return Stock.java("dshell", Stock.DSHELL.classPath(conf))
                .args("-Duser.home=" + conf, "org.apache.hadoop.yarn.applications.distributedshell.Client")
                .args("-jar", jar, "-master_memory", 512);
    }

    public static Path jarOf(Class<?> job) {
        return Disk.jar(Workspace.folder("jar").resolve("job.jar"), job, Map.of(), Map.of());
    }
}
