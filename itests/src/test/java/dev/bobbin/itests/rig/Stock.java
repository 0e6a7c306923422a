package dev.bobbin.itests.rig;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A class path of unmodified Apache software, as the module of the same name under {@code stock/} resolved it. */
public enum Stock {
    SERVER,
    CLIENT,
    DSHELL,
    SPARK,
    TEZ,
    HDFS,
    SITE,
    KMS,
    HIVE;

    public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    /** Options for a JVM that lives for seconds. A small young generation is reused, which saves page faults. */
    public static final List<String> QUICK_JVM =
            List.of("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=4", "-XX:+UseSerialGC", "-Xmn24m");

    /** The same for stock software, whose bytecode is not under test. Checking it takes a fifth of a start. */
    static final List<String> QUICK_STOCK_JVM = Stream.concat(
                    QUICK_JVM.stream(), Stream.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"))
            .toList();

    /** The options of a JVM that a stock client has YARN start. */
    public static final String CONTAINER_JVM = String.join(" ", QUICK_STOCK_JVM) + " -Djava.net.preferIPv4Stack=true";

    public List<String> jars() {
        Path file = Workspace.MODULE.resolve("stock/" + name().toLowerCase(Locale.ROOT) + "/target/classpath");
        return List.of(Disk.read(file).strip().split(":"));
    }

    /** These jars, after a configuration folder and the logging settings. */
    public List<String> classPath(Path conf) {
        List<String> entries = new ArrayList<>(List.of(conf.toString(), Workspace.TEST_CLASSES + "/stock"));
        entries.addAll(jars());
        return entries;
    }

    /** A JVM that still needs its main class. */
    public static Command java(String name, List<String> classPath) {
        return new Command(name, JAVA)
                .args(QUICK_STOCK_JVM)
                .args("-Xmx768m", "-Djava.net.preferIPv4Stack=true", "--add-opens=java.base/java.lang=ALL-UNNAMED")
                .env("CLASSPATH", String.join(":", classPath));
    }
}
